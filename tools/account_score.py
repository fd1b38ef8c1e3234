"""Score the account suggestions on purchases whose right accounts are known.

python -m tools.account_score FILE.jsonl [--trade TRADE] [--no-employees] [--misses]

A line has `merchant`, `amount_krw` and `accounts` (every account that would be right), and may have `item`, `업태`,
`업종` and `is_exempt`.
"""

import argparse
import json
from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Any

from bookkeeping.ledger.suggesting import Clues, Confidence, Suggestion, suggest


class Outcome(StrEnum):
    RIGHT = "right, unasked"
    WRONG = "wrong, unasked"
    ASKED_WITH_RIGHT_OFFER = "asked, right offer"
    ASKED = "asked, other or no offer"


def clues_of(purchase: dict[str, Any], trade: str, has_employees: bool) -> Clues:
    return Clues(
        merchant=purchase["merchant"],
        items=(purchase["item"],) if purchase.get("item") else (),
        business_type=purchase.get("업태", ""),
        business_item=purchase.get("업종", ""),
        is_exempt=purchase.get("is_exempt", False),
        amount_krw=purchase["amount_krw"],
        trade=trade,
        has_employees=has_employees,
    )


def outcome_of(suggestion: Suggestion, right_accounts: list[str]) -> Outcome:
    is_right = suggestion.account in right_accounts
    if suggestion.confidence is Confidence.SURE:
        return Outcome.RIGHT if is_right else Outcome.WRONG
    return Outcome.ASKED_WITH_RIGHT_OFFER if is_right else Outcome.ASKED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("purchases", type=Path)
    parser.add_argument("--trade", default="restaurant")
    parser.add_argument("--employees", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--misses", action="store_true", help="also list what was not right unasked")
    args = parser.parse_args()
    purchases = [json.loads(line) for line in args.purchases.read_text("utf-8-sig").splitlines() if line.strip()]
    if not purchases:
        parser.error(f"{args.purchases} has no purchases")

    counts: Counter[Outcome] = Counter()
    for purchase in purchases:
        suggestion = suggest(clues_of(purchase, args.trade, args.employees))
        outcome = outcome_of(suggestion, purchase["accounts"])
        counts[outcome] += 1
        if args.misses and outcome is not Outcome.RIGHT:
            said = f"{suggestion.account or '-'} ({suggestion.confidence}, {suggestion.because or '-'})"
            print(f"{outcome}: {said} for {json.dumps(purchase, ensure_ascii=False)}")
    for outcome in Outcome:
        print(f"{outcome:<26}{counts[outcome]:>5} of {len(purchases)}{counts[outcome] / len(purchases):>8.1%}")


if __name__ == "__main__":
    main()
