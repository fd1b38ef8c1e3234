from typing import Any

from django import template

from bookkeeping.statements import coverage, downloads

register = template.Library()


@register.inclusion_tag("statements/guide.html", takes_context=True)
def statement_guide(context: template.Context) -> dict[str, Any]:
    return {"lines": coverage.lines(context["request"].shop), "downloads": [*downloads.PURCHASES, *downloads.SALES]}
