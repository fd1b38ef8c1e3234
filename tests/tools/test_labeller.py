"""The stored weights against receipts of the generator that they were not fitted on."""

import random
from collections import Counter

from extraction.findings import decide
from extraction.reader import BuiltinReader
from extraction.reader.labeller import label_rows
from extraction.validation import amount_to_book, validate
from tests.extraction.paper import TODAY
from tools.labeller.examples import invented_rows
from tools.labeller.layouts import invent_receipt
from tools.labeller.noise import recognise

UNSEEN = 1_000_000  # fitting counts its seeds from 0


def test_the_weights_fit_the_features():
    """Fails when a feature or a role is changed and `python -m tools.labeller` is not run."""
    hits = []
    for seed in range(UNSEEN, UNSEEN + 40):
        rows, roles = invented_rows(seed)
        hits += [each.role is role for each, role in zip(label_rows(rows), roles, strict=True)]
    assert sum(hits) / len(hits) > 0.96


def test_most_worn_receipts_post_and_none_with_a_wrong_amount():
    outcomes = Counter()
    for seed in range(UNSEEN, UNSEEN + 100):
        rng = random.Random(seed)
        till, sale = invent_receipt(rng, kinds=["mart", "till", "kiosk", "card_slip"])
        page, _roles = recognise(till.rows, rng, may_cut=False)
        reading = BuiltinReader().read([page], TODAY)
        if decide(validate(reading, today=TODAY, version="3")) == "post":
            outcomes["right" if amount_to_book(reading.receipt) == sale.total_krw else f"wrong at {seed}"] += 1
    assert list(outcomes) == ["right"]
    assert outcomes["right"] > 50
