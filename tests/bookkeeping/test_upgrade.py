"""Books stored before the ledger had accounts open whole."""

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.urls import reverse

from bookkeeping.reports.overview import overview_of
from bookkeeping.shops.models import Shop, User
from tests.bookkeeping.factories import DAY, extraction_of

FIRST = [(app, "0001_initial") for app in ("shops", "ledger", "receipts")]


@pytest.mark.django_db(transaction=True)
def test_the_first_schemas_entries_get_accounts_parts_and_search(browser_of):
    executor = MigrationExecutor(connection)
    try:
        executor.migrate(FIRST)
        shop_id = store_old_books(executor.loader.project_state(FIRST).apps)
    finally:
        MigrationExecutor(connection).migrate(executor.loader.graph.leaf_nodes())

    browser, ledger = browser_of(User.objects.get()), reverse("ledger", args=[shop_id])
    totals = browser.get(ledger).context["totals"]
    assert (totals.by_account, totals.vat_krw) == ({"welfare": 5_500, "travel": 0}, 500)
    assert overview_of(Shop.objects.get(), DAY).this_month.totals.total_krw == 5_500
    assert len(browser.get(ledger, {"q": "김밥"}).context["page"]) == 4
    [entry] = browser.get(ledger, {"q": "팔천칠백"}).context["page"]
    assert "복리후생비" in browser.get(entry.get_absolute_url()).text


def store_old_books(apps):
    def make(model, **fields):
        return apps.get_model(model).objects.create(**fields)

    user, shop = make("shops.User", email="old@example.com"), make("shops.Shop", name="한결식당")
    make("shops.Membership", shop=shop, user=user, role="owner")
    for kind, total, category, is_void in (
        ("refund", -5_500, "meal", False),
        ("purchase", 0, "transport", False),
        ("purchase", 99_000, "other", True),
        ("purchase", 11_000, "meal", False),
    ):
        lines = [
            {
                "kind": "item",
                "name": "김밥",
                "quantity": None,
                "unit_price_krw": None,
                "amount_krw": abs(total),
                "tax_free": False,
            }
        ]
        values = {
            "kind": kind,
            "total_krw": total,
            "purchased_on": DAY.isoformat(),
            "category": category,
            "lines": lines,
        }
        entry = make(
            "ledger.Entry",
            shop=shop,
            created_by=user,
            revision=1,
            basis="printed",
            evidence="plain",
            is_void=is_void,
            vat_krw=total // 11,
            **values,
        )
        make("ledger.Revision", entry=entry, number=1, action="posted", values=values | {"total_krw": abs(total)})
    upload, made = make("receipts.Upload", shop=shop, user=user), extraction_of().model_dump(mode="json")
    receipt = make("receipts.Receipt", shop=shop, upload=upload, uploaded_by=user, pages=1, status="posted")
    stored = {"document": made["document"], "details": made["reading"], "ocr_pages": made["pages"]}
    receipt.reading = make("receipts.Reading", receipt=receipt, findings=[], rotations=[0], seconds={}, **stored)
    receipt.save()
    make("receipts.Posting", receipt=receipt, entry=entry)
    return shop.pk
