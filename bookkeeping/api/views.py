"""The settings page on which a member makes and revokes tokens."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from bookkeeping.api import tokens
from bookkeeping.common.fields import TextField
from bookkeeping.shops.access import ShopRequest, shop_view
from bookkeeping.shops.models import Membership


class TokenForm(forms.Form):
    name = TextField(label=gettext_lazy("Program that will use it"), max_length=100)

    def __init__(self, request: ShopRequest, member: Membership) -> None:
        super().__init__(request.POST or None)
        roles = [(role, role.label) for role in tokens.roles_within(member)]
        self.fields["role"] = forms.ChoiceField(label=_("Role"), choices=roles)


@shop_view()
@never_cache
def api_tokens(request: ShopRequest) -> HttpResponse:
    member = request.shop.memberships.get(user=request.user)
    form = TokenForm(request, member)
    secret = tokens.create(member, **form.cleaned_data) if form.is_valid() else None
    return render(request, "api/tokens.html", {"form": form, "secret": secret, "tokens": tokens.revocable_by(member)})


@shop_view()
@require_POST
def revoke_token(request: ShopRequest, token_id: int) -> HttpResponse:
    member = request.shop.memberships.get(user=request.user)
    tokens.revoke(get_object_or_404(tokens.revocable_by(member), pk=token_id))
    messages.success(request, _("The token was revoked."))
    return redirect("api_tokens", request.shop.pk)
