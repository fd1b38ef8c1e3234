"""One of each thing that can wait in a shop."""

import io

from bookkeeping.receipts import intake, queue, reading
from bookkeeping.reconciliation import rows
from bookkeeping.shops import services
from bookkeeping.shops.models import User
from bookkeeping.statements import importing
from tests.bookkeeping.bank.lists import bank_lines, charge, invoice, moved, on
from tests.bookkeeping.factories import PASSWORD, extraction_of, picture
from tests.statement_files import as_text, table


def _import(shop, user, lines):
    importing.accept(importing.receive(shop, "내역.csv", io.BytesIO(as_text(lines)), user=user), user=user)


def add_receipt(shop, user, number=0, **changes):
    """Its total is 9,700 won, and its items add up to 8,700."""
    incoming = intake.inspect("영수증.png", io.BytesIO(picture(number)))
    receipt = intake.receive(intake.start_upload(shop, user=user), incoming, user=user).receipt
    reading.record(queue.claim(receipt.pk), extraction_of(**{"total_krw": 9_700} | changes))
    receipt.refresh_from_db()
    return receipt


def add_row_question(shop, user, month=1):
    """Two card companies list one amount on one day."""
    row = {"day": on(month, 5).isoformat(), "seller": "(주)달토끼분식", "amount": 5_000 + month}
    _import(shop, user, table("lotte", row))
    _import(shop, user, table("kb_tax", row))


def add_invoice_question(shop, user):
    """The card's payments near it do not add up to the invoice."""
    payments = [charge(on(6, day), "새벽상회", amount) for day, amount in ((3, 40_000), (9, 50_000))]
    _import(shop, user, table("shinhan", *payments))
    rows.book(
        shop,
        list(shop.statement_rows.filter(merchant="새벽상회").values_list("pk", flat=True)),
        user=user,
        account="goods",
    )
    _import(shop, user, table("hometax_invoice", invoice(on(6, 30), "새벽상회", 110_000)))


def add_counterparty(shop, user):
    _import(shop, user, bank_lines([moved(on(month, 3), "별빛빌딩", 1_100_000) for month in (3, 4)]))


def add_seller(shop, user):
    _import(shop, user, table("shinhan", charge(on(5, 2), "누리온", 33_000), charge(on(5, 20), "누리온", 21_000)))
    rows.book(shop, list(shop.statement_rows.filter(merchant="누리온").values_list("pk", flat=True)), user=user)


def fill_two_clients(email):
    """For the browser test, which runs this in the installation's own process."""
    user = User.objects.create_user(email, PASSWORD)
    first, second = (services.create_shop(name=name, owner=user) for name in ("가온식당", "나루카페"))
    add_receipt(first, user)
    add_receipt(first, user, 1, total_krw=19_700, merchant="한빛문구")
    add_row_question(first, user, 1)
    add_row_question(first, user, 2)
    add_counterparty(first, user)
    add_invoice_question(second, user)
    add_seller(second, user)
