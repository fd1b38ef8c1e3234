from django import template

from bookkeeping.routine.wages import Pay

register = template.Library()


@register.filter
def as_fields(pay: Pay) -> list[tuple[str, str]]:
    """As the form for wages would send it."""
    return [(name, str(value)) for name, value in vars(pay).items() if value is not None]
