"""What the tests look at."""

from django.db.models import Sum

from bookkeeping.ledger.models import Part


def figures(entry):
    entry.refresh_from_db()
    return entry.total_krw, entry.supply_krw, entry.vat_krw


def by_account(shop):
    sums = Part.objects.filter(shop=shop).values_list("account").annotate(Sum("total_krw"))
    return {account: total for account, total in sums if total}


def asked(response):
    return [question.finding.code for question in response.context["questions"]]


def keys(response):
    return [question.key for question in response.context["questions"]]
