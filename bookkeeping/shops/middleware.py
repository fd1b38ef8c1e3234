from allauth.mfa.utils import is_mfa_enabled
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from bookkeeping.common.middleware import Handler

_OPEN_TO_ALL = ("/accounts/", "/language/", "/manifest.webmanifest", "/service-worker.js")


def staff_need_totp(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        applies = settings.STAFF_NEED_TOTP and not request.path.startswith(_OPEN_TO_ALL) and request.user.is_staff
        if applies and not is_mfa_enabled(request.user, ["totp"]):
            if "text/html" in request.headers.get("Accept", ""):
                messages.warning(request, _("Staff accounts need two-step sign-in. Set it up to go on."))
            return redirect("mfa_activate_totp")
        return get_response(request)

    return middleware
