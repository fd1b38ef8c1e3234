"""What belongs in each account, in words for an owner who is no accountant."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from bookkeeping.ledger.accounts import Account

EXAMPLES: dict[str, Any] = {
    Account.GOODS: _("Ingredients, drinks and goods to sell"),
    Account.MATERIALS: _("Raw materials for what you make"),
    Account.SUPPLIES: _("Packaging, detergent, stationery and small tools"),
    Account.WELFARE: _("Staff meals, snacks and work clothes"),
    Account.ENTERTAINMENT: _("Meals and gifts for business partners"),
    Account.VEHICLE: _("Fuel, parking and repairs of the shop's vehicle"),
    Account.TRAVEL: _("Taxis, trains and lodging on business"),
    Account.RENT: _("The shop's rent, and rented equipment"),
    Account.WAGES: _("Pay for staff and part-timers"),
    Account.FEES: _("Card, delivery-app, accountant's and security fees"),
    Account.FREIGHT: _("Parcels, couriers and delivery riders"),
    Account.ADVERTISING: _("Flyers, banners and online advertising"),
    Account.UTILITIES: _("Electricity, gas and water bills"),
    Account.TELECOM: _("Telephone and internet bills"),
    Account.INSURANCE: _("Fire and liability insurance"),
    Account.REPAIRS: _("Repairs to the shop and its equipment"),
    Account.TAXES: _("Licence tax, property tax and association dues"),
    Account.INTEREST: _("Interest on a loan for the shop"),
    Account.DONATIONS: _("Gifts to charities"),
    Account.OTHER: _("A cost of the shop that fits nowhere else"),
    Account.EQUIPMENT: _("A refrigerator, a computer or furniture that lasts for years"),
    Account.FITTINGS: _("Interior work, signs and built-in equipment"),
    Account.CAR: _("A car or motorcycle bought for the shop"),
    Account.PRIVATE: _("For yourself or your family. It is no expense."),
}
