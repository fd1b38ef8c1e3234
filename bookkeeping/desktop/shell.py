"""What the owner sees of Jangbu outside the browser: the tray icon, and a message box."""

import ctypes
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bookkeeping.desktop.wording import gettext as _

ICON_NAME = "jangbu.ico"  # the installer puts it beside python.exe
_ERROR_IN_FRONT = 0x10 | 0x10000  # MB_ICONERROR | MB_SETFOREGROUND


def show_tray(
    wait: Callable[[], object], *, on_open: Callable[[], None], on_stop: Callable[[], None], greets: bool
) -> None:
    """Shows the icon until ``wait`` returns."""
    import pystray  # only Windows has it installed
    from PIL import Image

    def stay(icon: Any) -> None:
        try:
            icon.visible = True
            if greets:
                icon.notify(_("Jangbu is starting. Your browser will open in a moment."))
            wait()
        finally:
            icon.stop()

    menu = pystray.Menu(
        pystray.MenuItem(_("Open Jangbu"), lambda: on_open(), default=True),
        pystray.MenuItem(_("Stop Jangbu"), lambda: on_stop()),
    )
    pystray.Icon("jangbu", Image.open(Path(sys.prefix) / ICON_NAME), _("Jangbu"), menu).run(setup=stay)


def show_error(text: str) -> None:
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, _("Jangbu"), _ERROR_IN_FRONT)
    else:
        print(text, file=sys.stderr)
