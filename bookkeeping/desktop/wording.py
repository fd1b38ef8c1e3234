"""Korean from the app's catalogue, without Django, which may be the very thing that fails to start."""

from gettext import translation
from pathlib import Path

gettext = translation("django", Path(__file__).resolve().parents[1] / "locale", ["ko"], fallback=True).gettext
