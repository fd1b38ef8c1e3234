"""A shop's settings and members."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from bookkeeping.common import clock
from bookkeeping.shops import accounts, invitations, members, password_links, services
from bookkeeping.shops.access import ShopRequest, shop_view
from bookkeeping.shops.forms import InviteForm, NewShopForm, RoleForm, ShopForm
from bookkeeping.shops.models import Role


@login_required
def shop_list(request: ShopRequest) -> HttpResponse:
    form = NewShopForm(request.POST or None)
    if form.is_valid():
        return redirect("shop", services.create_shop(owner=request.user, **form.cleaned_data).pk)
    memberships = request.user.memberships.select_related("shop").order_by("shop__name")
    opens = "inbox" if request.GET.get("to") == "inbox" else "shop"
    return render(request, "shops/list.html", {"memberships": memberships, "form": form, "opens": opens})


@shop_view("manage")
def shop_settings(request: ShopRequest) -> HttpResponse:
    form = ShopForm(request.POST or None, initial=vars(request.shop))
    if form.is_valid():
        services.update_shop(request.shop, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("shop_settings", request.shop.pk)
    return _settings_page(request, form=form)


@shop_view("manage")
@never_cache
def invite(request: ShopRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("shop_settings", request.shop.pk)
    form = InviteForm(request.POST)
    if not form.is_valid():
        return _settings_page(request, invite_form=form)
    token = invitations.invite(request.shop, by=request.user, **form.cleaned_data)
    note = _("Send this invitation link to %(email)s. It works once, for 7 days.") % form.cleaned_data
    return _settings_page(request, link=accounts.link(request, reverse("join", args=[token])), link_note=note)


@shop_view("manage")
@require_POST
def withdraw_invitation(request: ShopRequest, invitation_id: int) -> HttpResponse:
    invitations.withdraw_invitation(get_object_or_404(request.shop.invitations, pk=invitation_id))
    return redirect("shop_settings", request.shop.pk)


@shop_view("manage")
@require_POST
def change_role(request: ShopRequest, member_id: int) -> HttpResponse:
    member, form = get_object_or_404(request.shop.memberships, pk=member_id), RoleForm(request.POST)
    if form.is_valid():
        members.change_role(member, **form.cleaned_data)
        messages.success(request, _("Saved."))
    return redirect("shop" if member.user == request.user else "shop_settings", request.shop.pk)


@shop_view("manage")
@require_POST
def remove_member(request: ShopRequest, member_id: int) -> HttpResponse:
    member = get_object_or_404(request.shop.memberships, pk=member_id)
    members.remove_member(member)
    messages.success(request, _("%(email)s is no longer a member.") % {"email": member.user.email})
    return redirect("home") if member.user == request.user else redirect("shop_settings", request.shop.pk)


@shop_view("manage")
@never_cache
def password_link(request: ShopRequest, member_id: int) -> HttpResponse:
    user = get_object_or_404(request.shop.memberships, pk=member_id).user
    if request.method != "POST":
        return redirect("shop_settings", request.shop.pk)
    if not password_links.may_reset_password(of=user, by=request.user):
        raise PermissionDenied
    note = _("Send this password link to %(email)s. It works once, for 3 days.") % {"email": user.email}
    path = password_links.path_from_owner(user, by=request.user)
    return _settings_page(request, link=accounts.link(request, path), link_note=note)


def _settings_page(request: ShopRequest, **context: object) -> HttpResponse:
    memberships = request.shop.memberships.select_related("user").order_by("pk")
    defaults = {
        "form": ShopForm(initial=vars(request.shop)),
        "invite_form": InviteForm(),
        "members": [(each, password_links.may_reset_password(of=each.user, by=request.user)) for each in memberships],
        "invitations": request.shop.invitations.select_related("made_by").order_by("pk"),
        "now": timezone.now(),
        "latest_expiry": clock.horizon(invitations.INVITATION_LIFE),
        "roles": Role.choices,
    }
    return render(request, "shops/settings.html", defaults | context)
