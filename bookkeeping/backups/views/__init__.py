"""Released names: the views are in this package's modules."""

from bookkeeping.backups.views.own_data import delete_shop, export_shop, shop_data

__all__ = ["delete_shop", "export_shop", "shop_data"]
