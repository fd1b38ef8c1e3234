from tests.bookkeeping.conftest import owner, sent, shop

__all__ = ["owner", "sent", "shop"]
