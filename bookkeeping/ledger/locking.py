from bookkeeping.shops.locking import lock_shop

__all__ = ["lock_shop"]
