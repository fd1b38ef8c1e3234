"""Restoring a backup in place of the first visit."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from bookkeeping.backups import places
from bookkeeping.backups.folder import Generation, generations_under
from bookkeeping.backups.forms import FindForm, RestoreForm
from bookkeeping.backups.restoring import AbsentFilesError, Restored, restore_from
from bookkeeping.backups.scratch import scratch_folder
from bookkeeping.backups.stored_files import rows_with_lost_files
from bookkeeping.common.errors import RefusedError
from bookkeeping.shops import first_visit
from bookkeeping.shops.models import Shop, User


@never_cache
@sensitive_post_parameters("passphrase")
def restore(request: HttpRequest) -> HttpResponse:
    if not first_visit.is_pending():
        return redirect("home")
    if not first_visit.is_allowed(request):
        return render(request, "shops/setup_locked.html", status=403)
    form = RestoreForm(request.POST, request.FILES)
    lacks_files = False
    if "restore" in request.POST and form.is_valid():
        try:
            return _render_outcome(request, _restore(**form.cleaned_data))
        except RefusedError as refusal:
            messages.error(request, str(refusal))
            lacks_files = isinstance(refusal, AbsentFilesError)
        except OSError as error:
            messages.error(request, _("Restoring stopped, and can be tried again: %(error)s") % {"error": error})
        if not first_visit.is_pending():  # a second press of the button waited for the first
            return redirect("home")
    finding = FindForm(request.POST or None)
    generations = _found(finding)
    context = {
        "finding": finding,
        "form": form if "restore" in request.POST else RestoreForm(),
        "generations": generations,
        "any_encrypted": any(generation.is_encrypted for generation in generations),
        "lacks_files": lacks_files,
        "has_demo": Shop.objects.exists(),
    }
    return render(request, "backups/restore.html", context)


def _restore(backup: Path | None, file: Any, passphrase: str, without_absent_files: bool) -> Restored:
    if backup:
        return restore_from(
            backup, passphrase=passphrase, replaces_demo=True, without_absent_files=without_absent_files
        )
    if not file:
        raise RefusedError(_("Choose a backup first."))
    with scratch_folder("uploaded") as folder:
        path = Path(folder, file.name)
        with path.open("wb") as copy:
            shutil.copyfileobj(file, copy)
        return restore_from(path, replaces_demo=True)


def _render_outcome(request: HttpRequest, restored: Restored) -> HttpResponse:
    context = {
        "restored": restored,
        "shop_count": Shop.objects.count(),
        "lost": rows_with_lost_files([stored.name for stored in restored.lost_files]),
        "operators": User.objects.filter(is_superuser=True, is_active=True),
    }
    return render(request, "backups/restored.html", context)


def _found(finding: FindForm) -> list[Generation]:
    """In the folder that was typed, or else on the other disks and cloud drives."""
    typed = finding.cleaned_data["place"] if finding.is_valid() else None
    generations = []
    for place in [typed] if typed else places.suggestions():
        with suppress(OSError):
            generations += generations_under(place)
    if typed and not generations:
        finding.add_error("place", _("No daily backup was found in this folder."))
    return generations
