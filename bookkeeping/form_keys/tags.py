"""``{% form_key %}``, built into every template."""

import secrets

from django import template
from django.utils.html import format_html

FIELD_NAME = "form_key"

register = template.Library()


@register.simple_tag
def form_key() -> str:
    # Without autocomplete="off", Firefox may put a used key back into a page that was loaded again.
    return format_html(
        '<input type="hidden" name="{}" value="{}" autocomplete="off">', FIELD_NAME, secrets.token_hex(16)
    )
