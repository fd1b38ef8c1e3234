from datetime import timedelta

from tests.bookkeeping.factories import DAY

UNKNOWN = "누리온"  # no word of it tells a trade
NUMBER = "2148700013"


def ago(days):
    return DAY - timedelta(days=days)


def charge(seller=UNKNOWN, amount=33_000, days_ago=0, **more):
    approval = f"3{days_ago:02}{abs(amount) // 100:05}"
    return {"day": ago(days_ago).isoformat(), "seller": seller, "amount": amount, "approval": approval} | more


def accounts(shop):
    """Of the live entries, the smallest total first."""
    return list(shop.entries.live().order_by("total_krw").values_list("account", flat=True))


def guesses(shop):
    return shop.entries.filter(is_account_guessed=True).count()
