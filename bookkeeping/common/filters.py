"""Template filters and tags, built into every template."""

from django import template
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.translation import gettext as _

register = template.Library()


@register.filter
def won(amount: int | None) -> str:
    if amount is None:
        return "–"
    return ("−" if amount < 0 else "") + won_pattern().format(f"{abs(amount):,}")


@register.filter
def unsigned(amount: int) -> int:
    return abs(amount)


@register.simple_tag
def won_pattern() -> str:
    return _("₩{}")


@register.filter
def business_number(number: str) -> str:
    return f"{number[:3]}-{number[3:5]}-{number[5:]}" if len(number) == 10 and number.isdigit() else number


@register.simple_tag
def icon(name: str) -> str:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name)
