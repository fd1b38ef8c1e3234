"""The page behind a request's link. It needs no account and no cookie, and knows only the purchases asked about."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from bookkeeping.chasing import links, services
from bookkeeping.chasing.models import LONGEST_NOTE, EvidenceRequest
from bookkeeping.common import typed
from bookkeeping.common.errors import RefusedError


@csrf_exempt  # the link is the only credential, so another site has no session to ride on
@never_cache
def evidence_link(request: HttpRequest, token: str) -> HttpResponse:
    asked = links.find(token)
    if asked is None:
        response = render(request, "chasing/link_ended.html", status=HTTPStatus.NOT_FOUND)
    elif request.method == "POST":
        response = _take_answer(request, asked)
    else:
        response = _page(request, asked, sent_ids=typed.ids(request.GET.getlist("sent")))
    response["Referrer-Policy"] = "no-referrer"
    response["X-Robots-Tag"] = "noindex, nofollow"
    return response


def _take_answer(request: HttpRequest, asked: EvidenceRequest) -> HttpResponse:
    purchase = asked.purchases.filter(pk__in=typed.ids(request.POST.getlist("purchase"))).first()
    if purchase is None:
        return _page(request, asked, status=HTTPStatus.BAD_REQUEST, is_incomplete=True)
    note = request.POST.get("note", "")
    try:
        services.answer(purchase, request.FILES.getlist("file"), note)
    except RefusedError as refusal:
        return _page(request, asked, status=HTTPStatus.BAD_REQUEST, refused=purchase, refusal=refusal, unsent_note=note)
    # Relative, since a signed-in visitor's form key stores where the form led.
    return HttpResponseRedirect(f"?sent={purchase.pk}#purchase-{purchase.pk}")


def _page(request: HttpRequest, asked: EvidenceRequest, status: int = HTTPStatus.OK, **outcome: object) -> HttpResponse:
    purchases = list(asked.purchases.prefetch_related("photos", "notes"))
    context = {
        "purchases": purchases,
        "answered_count": sum(purchase.answered_at is not None for purchase in purchases),
        "expires_at": asked.expires_at,
        "longest_note": LONGEST_NOTE,
    }
    return render(request, "chasing/link.html", {**context, **outcome}, status=status)
