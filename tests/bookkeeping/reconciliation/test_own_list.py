import io
import random
from datetime import timedelta

import pytest
from django.db import transaction

from bookkeeping.statements import batching, importing, working
from bookkeeping.statements.answers import Answers
from tests.bookkeeping.factories import DAY
from tests.statement_files import as_text, table

SELLERS = ["달토끼분식", "달토끼분식 역전점", "바른주유소", "푸른들마트", "나루철물"]


def purchase(dice):
    day = DAY - timedelta(days=dice.randrange(15))
    return {"day": day, "seller": dice.choice(SELLERS), "amount": dice.choice([3_000, 5_000, 8_000, 11_000])}


@pytest.mark.parametrize("seed", range(3))
def test_a_list_in_batches_is_matched_as_it_is_at_once(shop, owner, post, imported, monkeypatch, seed):
    dice = random.Random(seed)
    rows = [purchase(dice) | {"approval": f"3000{serial:04}"} for serial in range(40)]
    for serial, row in enumerate(dice.sample(rows, 6)):
        number = dice.choice([row["approval"], f"4000{serial:04}"])
        rows.append(row | {"day": DAY, "amount": -row["amount"], "approval": number})
    for row in dice.sample(rows[:40], 3):
        post(total_krw=row["amount"], merchant=row["seller"], purchased_on=row["day"])
    imported("kb_tax", *(purchase(dice) for _ in range(4)))
    statement = importing.receive(shop, "내역.csv", io.BytesIO(as_text(table("shinhan", *rows))), user=owner)

    def standing():
        return sorted(shop.statement_rows.values_list("key", "state", "question", "entry", "asked_entry", "twin__key"))

    with transaction.atomic():
        importing.accept(statement, user=owner)
        at_once = standing()
        transaction.set_rollback(True)
    monkeypatch.setattr(batching, "BATCH_ROWS", 5)
    importing.start(statement, Answers(), user=owner)
    working.do_all_due()
    assert standing() == at_once
