"""The ways in: the first visit, an invitation, a forgotten password."""

from allauth.account import views as allauth_views
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from bookkeeping.common.errors import RefusedError
from bookkeeping.shops import accounts, first_visit, services
from bookkeeping.shops.forms import PasswordForm, SetupForm


def setup(request: HttpRequest) -> HttpResponse:
    if not first_visit.is_pending():
        return redirect("home")
    if not first_visit.is_allowed(request):
        return render(request, "shops/setup_locked.html", status=403)
    form = SetupForm(request.POST or None)
    if not form.is_valid():
        return render(request, "shops/setup.html", {"form": form})
    try:
        shop, user = first_visit.set_up(**form.cleaned_data)
    except RefusedError as refusal:
        messages.error(request, str(refusal))
        return redirect("account_login")
    auth.login(request, user)
    return redirect("shop", shop.pk)


def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = services.find_invitation(token)
    if invitation is None:
        return render(request, "shops/join.html", status=404)
    account = accounts.find_user(invitation.email)
    if account and request.user != account:
        if not request.user.is_authenticated:
            return redirect_to_login(request.path)
        return render(request, "shops/join.html", {"invitation": invitation, "wrong_account": True}, status=403)
    form = None if account else PasswordForm(request.POST or None)
    if request.method == "POST" and (form is None or form.is_valid()):
        password = form.cleaned_data["password"] if form else None
        auth.login(request, services.accept_invitation(invitation, password=password))
        return redirect("shop", invitation.shop_id)
    return render(request, "shops/join.html", {"invitation": invitation, "form": form})


def forgot_password(request: HttpRequest) -> HttpResponse:
    if settings.SENDS_MAIL:
        response: HttpResponse = allauth_views.password_reset(request)
        return response
    return render(request, "shops/forgot_password.html")


def not_offered(request: HttpRequest) -> HttpResponse:
    raise Http404
