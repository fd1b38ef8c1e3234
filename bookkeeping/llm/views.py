"""The owner's page for letting a language model read receipts and answer questions."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from bookkeeping.llm import services
from bookkeeping.shops.access import ShopRequest, shop_view


@shop_view("manage")
def model_settings(request: ShopRequest) -> HttpResponse:
    shop, reader = request.shop, services.current_reader()
    if request.method == "POST":
        chosen = {name: name in request.POST for name in ("text", "image", "assistant")}
        services.record_consent(shop, user=request.user, shown_recipient=request.POST.get("recipient", ""), **chosen)
        messages.success(request, _("Saved."))
        return redirect("model_settings", shop.pk)
    context: dict[str, object] = {"history": shop.consents.select_related("given_by").order_by("-pk")[:20]}
    if reader:
        context |= {
            "recipient": services.recipient(reader),
            "notice": services.notice(reader),
            "consent": services.consent_in_force(shop, reader),
            "allows_assistant": services.allows_assistant(shop, reader),
            "used": services.tokens_used(shop),
            "cap": settings.MONTHLY_TOKENS,
        }
    return render(request, "llm/settings.html", context)
