"""The seller rules, where the owner can see and change what was learnt."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bookkeeping.common.errors import RefusedError
from bookkeeping.entries.forms import RuleForm
from bookkeeping.ledger import rules
from bookkeeping.ledger.models import SellerRule
from bookkeeping.shops.access import ShopRequest, shop_view

_PAGE_SIZE = 100


@shop_view("edit_books")
def rule_list(request: ShopRequest) -> HttpResponse:
    page = Paginator(request.shop.seller_rules.order_by("-pk"), _PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "entries/rules.html", {"page": page})


@shop_view("edit_books")
def edit_rule(request: ShopRequest, rule_id: int | None = None) -> HttpResponse:
    if rule_id is None:
        rule = SellerRule(shop=request.shop)
    else:
        rule = get_object_or_404(request.shop.seller_rules, pk=rule_id)
    form = RuleForm(request.POST or None, initial=model_to_dict(rule))
    if form.is_valid():
        try:
            rules.save_rule(rule, **form.cleaned_data)
        except RefusedError as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, _("Saved."))
            return redirect("rules", request.shop.pk)
    return render(request, "entries/edit_rule.html", {"form": form, "rule": rule})


@shop_view("edit_books")
@require_POST
def delete_rule(request: ShopRequest, rule_id: int) -> HttpResponse:
    rules.delete_rule(get_object_or_404(request.shop.seller_rules, pk=rule_id))
    return redirect("rules", request.shop.pk)
