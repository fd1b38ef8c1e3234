from bookkeeping.shops.models import Shop


def lock_shop(shop_id: int) -> Shop:
    """One writer a shop until the transaction ends, so that no check or day sum misses another's write.

    Take it before any other row's lock. It does not hold up rows that merely point at the shop, such as uploads.
    """
    return Shop.objects.select_for_update(no_key=True).get(pk=shop_id)
