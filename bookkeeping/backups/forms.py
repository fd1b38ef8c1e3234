from pathlib import Path
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

SHORTEST_PASSPHRASE = 10
_LONGEST_PATH = 1000


class PathField(forms.CharField):
    """Windows' "Copy as path" puts quotes around a path."""

    def __init__(self, **options: Any) -> None:
        widget = forms.TextInput(attrs={"autocomplete": "off", "spellcheck": "false"})
        super().__init__(max_length=_LONGEST_PATH, widget=widget, **options)

    def clean(self, value: Any) -> Path | None:
        text = super().clean(value).strip("\"'")
        if not text and not self.required:
            return None
        path = Path(text).expanduser() if text == "~" or text.startswith(("~/", "~\\")) else Path(text)
        if not path.is_absolute():
            raise forms.ValidationError(_("Give the whole path, as your file manager shows it."))
        return path


def _passphrase_field(label: Any, **options: Any) -> forms.CharField:
    """It survives a refusal. Otherwise mending a mistyped folder would begin unencrypted backups."""
    widget = forms.PasswordInput(attrs={"autocomplete": "new-password"}, render_value=True)
    return forms.CharField(label=label, required=False, strip=False, widget=widget, **options)


class PlanForm(forms.Form):
    place = PathField(
        label=_("Folder"),
        help_text=_("A folder on the computer that runs Jangbu. Copy its address from your file manager."),
    )
    passphrase = _passphrase_field(
        _("Passphrase, if the backups are to be encrypted"),
        min_length=SHORTEST_PASSPHRASE,
        help_text=_("At least 10 characters. Write it on paper: without it nobody can restore these backups."),
    )
    repeated = _passphrase_field(_("The passphrase again"))

    def clean(self) -> None:
        if "passphrase" not in self.errors and self.cleaned_data["passphrase"] != self.cleaned_data.get("repeated"):
            self.add_error("repeated", _("The two passphrases differ."))


class FindForm(forms.Form):
    place = PathField(
        label=_("The backup's folder"),
        required=False,
        help_text=_("A folder on the computer that runs Jangbu. Copy its address from your file manager."),
    )


class RestoreForm(forms.Form):
    """A generation that was found, or an uploaded zip."""

    backup = PathField(required=False)
    file = forms.FileField(label=_("A zip made with jangbu backup"), required=False)
    passphrase = _passphrase_field(_("The backup's passphrase"))
    without_absent_files = forms.BooleanField(label=_("Restore without those files"), required=False)
