from bookkeeping.shops.models import Shop, User


def lock_shop(shop_id: int) -> Shop:
    """One writer a shop until the transaction ends, so that no check or day sum misses another's write.

    Take it before any other row's lock. It does not hold up rows that merely point at the shop, such as uploads.
    """
    return Shop.objects.select_for_update(no_key=True).get(pk=shop_id)


def lock_user(user_id: int) -> User:
    """So that an account is not given a shop while a link hands it to someone else."""
    return User.objects.select_for_update(no_key=True).get(pk=user_id)
