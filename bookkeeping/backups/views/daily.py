"""The page on which whoever runs the installation turns daily backups on, and sees how they go."""

from contextlib import suppress
from pathlib import Path

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from bookkeeping.backups import places, plans
from bookkeeping.backups.folder import Generation
from bookkeeping.backups.forms import PlanForm
from bookkeeping.backups.models import BackupPlan
from bookkeeping.backups.stored_files import rows_with_lost_files
from bookkeeping.common.errors import RefusedError


@never_cache
@login_required
@sensitive_post_parameters("passphrase", "repeated")
def daily_backups(request: HttpRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    if "now" in request.POST:
        plans.ask_for_one_now()
        return redirect("daily_backups")
    if "stop" in request.POST:
        plans.stop()
        messages.success(request, _("Daily backups are off. Those made so far are still in their folder."))
        return redirect("daily_backups")
    form = PlanForm(request.POST or None)
    if form.is_valid():
        try:
            plans.choose(form.cleaned_data["place"], passphrase=form.cleaned_data["passphrase"])
        except RefusedError as refusal:
            form.add_error("place", str(refusal))
        else:
            messages.success(request, _("Daily backups are on. The first one begins now."))
            return redirect("daily_backups")
    plan = BackupPlan.current()
    context = {
        "plan": plan,
        "form": form,
        "suggestions": places.suggestions(),
        "generations": _generations(plan),
        "shares_the_disk": bool(plan.path) and places.shares_the_disk(Path(plan.path)),
        "lost": rows_with_lost_files(plan.lost_files),
    }
    return render(request, "backups/daily.html", context)


def _generations(plan: BackupPlan) -> list[Generation]:
    with suppress(OSError):
        return plan.folder.generations() if plan.path else []
    return []
