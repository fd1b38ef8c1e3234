"""The ways in: the first visit, an invitation, a forgotten password."""

import logging

from allauth.account import views as allauth_views
from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.i18n import set_language

from bookkeeping.common.errors import RefusedError
from bookkeeping.shops import accounts, first_visit, invitations
from bookkeeping.shops.forms import NewPasswordForm, PasswordForm, SetupForm
from bookkeeping.shops.models import Invitation

logger = logging.getLogger(__name__)


@never_cache
@sensitive_post_parameters("password")
def setup(request: HttpRequest) -> HttpResponse:
    if not first_visit.is_pending():
        return redirect("home")
    if not first_visit.is_allowed(request):
        return render(request, "shops/setup_locked.html", status=403)
    if "language" in request.POST:
        return _setup_in_another_language(request)
    form = SetupForm(request.POST or None)
    if not form.is_valid():
        return _setup_page(request, form)
    try:
        shop, user = first_visit.set_up(**form.cleaned_data)
    except RefusedError as refusal:
        if first_visit.is_pending():
            form.add_error(None, str(refusal))
            return _setup_page(request, form)
        messages.error(request, str(refusal))
        return redirect("account_login")
    auth.login(request, user)
    return redirect("shop", shop.pk)


def _setup_page(request: HttpRequest, form: SetupForm) -> HttpResponse:
    return render(request, "shops/setup.html", {"form": form, "form_with_language": "setup"})


def _setup_in_another_language(request: HttpRequest) -> HttpResponse:
    """The page's language button sends the form itself, so that all of it comes back, and nothing is saved yet."""
    language = request.POST["language"]
    if language in dict(settings.LANGUAGES):
        translation.activate(language)
    page = _setup_page(request, SetupForm(initial=request.POST.dict()))
    page.cookies.update(set_language(request).cookies)
    return page


def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.find_invitation(token)
    if invitation is None:
        return render(request, "shops/join.html", status=404)
    account = accounts.find_user(invitation.email)
    if account and request.user != account:
        return _ask_to_sign_in(request, invitation)
    sent = request.POST if request.method == "POST" else None
    form = forms.Form(sent)
    if account is None:
        form = PasswordForm(sent)
    elif invitations.asks_new_password(invitation, account):
        form = NewPasswordForm(sent)
    if form.is_valid():
        try:
            user = invitations.accept_invitation(invitation, **form.cleaned_data)
        except RefusedError as refusal:
            form.add_error(None, str(refusal))
        else:
            auth.login(request, user)
            return redirect("shop", invitation.shop_id)
    others = invitations.awaiting_proof(invitation.email).exclude(pk=invitation.pk)
    return render(request, "shops/join.html", {"invitation": invitation, "form": form, "others": others})


def _ask_to_sign_in(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    """The link alone must not hand over an account that exists."""
    if request.user.is_authenticated:
        return render(request, "shops/join.html", {"invitation": invitation, "wrong_account": True}, status=403)
    if request.method == "POST":
        return redirect_to_login(request.path)
    return render(request, "shops/join.html", {"invitation": invitation, "must_sign_in": True})


def forgot_password(request: HttpRequest) -> HttpResponse:
    if not settings.SENDS_MAIL:
        return render(request, "shops/forgot_password.html")
    try:
        response: HttpResponse = allauth_views.password_reset(request)
    except OSError:  # which smtplib's own errors are too
        logger.exception("A password link could not be mailed.")
        messages.error(request, _("The mail could not be sent. Try again later, or get a link as described below."))
        return render(request, "shops/forgot_password.html", status=503)
    return response


def not_offered(request: HttpRequest) -> HttpResponse:
    raise Http404
