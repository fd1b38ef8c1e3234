from collections.abc import Callable

from django import forms

from bookkeeping.common.errors import RefusedError


def submit(form: forms.Form, service: Callable[..., object]) -> bool:
    """Calls the service with a valid form's values, and says whether it took them.

    A refusal becomes the form's error, so that the page can show it again with all that was typed.
    """
    if form.is_valid():
        try:
            service(**form.cleaned_data)
        except RefusedError as refusal:
            form.add_error(None, str(refusal))
        else:
            return True
    first_field = next(iter(form.fields.values()))
    first_field.widget.attrs["autofocus"] = True  # the browser scrolls to it, and so to the error
    return False
