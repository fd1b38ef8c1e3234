from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").strip().lower())

    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(email=email.strip(), **fields)
        user.set_password(password)
        user.full_clean()
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(email, password, is_staff=True, is_superuser=True, **fields)


class User(AbstractBaseUser, PermissionsMixin):
    email = models.EmailField(_("Email"), unique=True)
    is_active = models.BooleanField(_("May sign in"), default=True)
    is_staff = models.BooleanField(_("May open the staff pages"), default=False)
    # The password was set through a link that an owner held, who may have kept the account. See ``invitations``.
    has_unproved_address = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(_("Created"), auto_now_add=True)

    USERNAME_FIELD = EMAIL_FIELD = "email"
    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        verbose_name = _("Account")
        verbose_name_plural = _("Accounts")
        constraints = [models.CheckConstraint(condition=models.Q(email=Lower("email")), name="email_is_lower_case")]

    def clean(self) -> None:
        self.email = self.email.lower()

    @property
    def needs_proof(self) -> bool:
        """Before it is given a shop by its address alone."""
        return self.has_unproved_address and not self.is_staff


class Trade(models.TextChoices):
    RESTAURANT = "restaurant", _("Restaurant or cafe")
    BAKERY = "bakery", _("Bakery, rice-cake shop or mill")
    NIGHTLIFE = "nightlife", _("Nightlife venue")
    RETAIL = "retail", _("Retail")
    MANUFACTURING = "manufacturing", _("Manufacturing")
    LODGING = "lodging", _("Lodging")
    SERVICES = "services", _("Construction, transport, IT or other services")
    PROFESSIONAL = "professional", _("Professional, business-support or property services")


class Shop(models.Model):
    """``trade`` and ``has_employees`` are the present values. Change them through ``profile``, which keeps the past."""

    name = models.CharField(_("Shop name"), max_length=100)
    business_number = models.CharField(_("Business number"), max_length=10, blank=True)
    trade = models.CharField(_("Trade"), max_length=20, choices=Trade, blank=True)
    has_employees = models.BooleanField(_("Has employees"), null=True, blank=True)
    is_demo = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(_("Created"), auto_now_add=True)

    class Meta:
        verbose_name = _("Shop")
        verbose_name_plural = _("Shops")

    def __str__(self) -> str:
        return self.name


class PastBusiness(models.Model):
    """The trade and employees that a shop had up to a day. See ``timeline``."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="past_businesses")
    ends_on = models.DateField()
    trade = models.CharField(max_length=20, choices=Trade, blank=True)
    has_employees = models.BooleanField(null=True)

    class Meta:
        ordering = ["ends_on"]
        constraints = [models.UniqueConstraint(fields=["shop", "ends_on"], name="one_past_business_a_day")]

    def __str__(self) -> str:
        return f"~ {self.ends_on} {self.trade}"


class Taxpayer(models.TextChoices):
    GENERAL = "general", "일반과세자"
    SIMPLIFIED = "simplified", "간이과세자"
    EXEMPT = "exempt", "면세사업자"


class TaxStatus(models.Model):
    """The shop's taxpayer type from one day until the next row's."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="tax_statuses")
    taxpayer = models.CharField(max_length=20, choices=Taxpayer, blank=True)  # blank: closed before any was given
    starts_on = models.DateField()

    class Meta:
        ordering = ["starts_on"]
        constraints = [models.UniqueConstraint(fields=["shop", "starts_on"], name="one_taxpayer_type_a_day")]

    def __str__(self) -> str:
        return f"{self.starts_on} {self.get_taxpayer_display()}"


class VehicleKind(models.TextChoices):
    PASSENGER = "passenger", _("Passenger car, up to 8 seats")
    TRUCK = "truck", _("Truck or cargo van")
    VAN = "van", _("Van with 9 seats or more")
    LIGHT = "light", _("Light car, up to 1,000 cc")
    SCOOTER = "scooter", _("Scooter, up to 125 cc")
    MOTORCYCLE = "motorcycle", _("Motorcycle over 125 cc")


CREDITABLE_VEHICLES = (VehicleKind.TRUCK, VehicleKind.VAN, VehicleKind.LIGHT, VehicleKind.SCOOTER)


class Vehicle(models.Model):
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="vehicles")
    name = models.CharField(max_length=50)
    kind = models.CharField(max_length=20, choices=VehicleKind)
    is_given_up = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name

    @property
    def is_creditable(self) -> bool:
        return self.kind in CREDITABLE_VEHICLES


class PastVehicle(models.Model):
    """What a vehicle was up to a day. See ``timeline``."""

    vehicle = models.ForeignKey(Vehicle, models.CASCADE, related_name="past")
    ends_on = models.DateField()
    kind = models.CharField(max_length=20, choices=VehicleKind, blank=True)  # blank: the shop did not have it

    class Meta:
        ordering = ["ends_on"]
        constraints = [models.UniqueConstraint(fields=["vehicle", "ends_on"], name="one_past_vehicle_a_day")]

    def __str__(self) -> str:
        return f"~ {self.ends_on} {self.kind}"


class Card(models.Model):
    """Known by its last four digits, which is all that a slip shows. The full number is never stored."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="cards")
    name = models.CharField(max_length=50)
    last4 = models.CharField(max_length=4)
    is_registered = models.BooleanField(default=False)  # in Hometax, as a business card
    is_given_up = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "last4"], name="one_card_a_number")]

    def __str__(self) -> str:
        return f"{self.name} {self.last4}"


class PastCard(models.Model):
    """What a card was up to a day. See ``timeline``."""

    card = models.ForeignKey(Card, models.CASCADE, related_name="past")
    ends_on = models.DateField()
    is_registered = models.BooleanField(null=True)  # null: the shop did not have it

    class Meta:
        ordering = ["ends_on"]
        constraints = [models.UniqueConstraint(fields=["card", "ends_on"], name="one_past_card_a_day")]

    def __str__(self) -> str:
        return f"~ {self.ends_on} {self.is_registered}"


class Role(models.TextChoices):
    OWNER = "owner", _("Owner")
    EMPLOYEE = "employee", _("Employee (uploads only)")
    ACCOUNTANT = "accountant", _("Accountant (reads only)")
    BOOKKEEPER = "bookkeeper", _("Bookkeeper (keeps the books)")


RIGHTS: dict[str, frozenset[str]] = {
    Role.OWNER: frozenset({"upload", "read_books", "edit_books", "edit_profile", "manage"}),
    Role.BOOKKEEPER: frozenset({"upload", "read_books", "edit_books", "edit_profile"}),
    Role.EMPLOYEE: frozenset({"upload"}),
    Role.ACCOUNTANT: frozenset({"read_books"}),
}


def roles_with(right: str) -> list[str]:
    return [role for role, rights in RIGHTS.items() if right in rights]


class Membership(models.Model):
    shop = models.ForeignKey(Shop, models.CASCADE, related_name="memberships", verbose_name=_("Shop"))
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships", verbose_name=_("Account"))
    role = models.CharField(_("Role"), max_length=20, choices=Role)

    class Meta:
        verbose_name = _("Member")
        verbose_name_plural = _("Members")
        constraints = [models.UniqueConstraint(fields=["shop", "user"], name="one_role_a_shop")]

    def __str__(self) -> str:
        return f"{self.user} ({self.get_role_display()})"

    @property
    def rights(self) -> frozenset[str]:
        return RIGHTS[self.role]


class Invitation(models.Model):
    """Joining takes the link, not just the address, which may not be its account holder's. See ``invitations``."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="invitations")
    email = models.EmailField(_("Email"))
    role = models.CharField(_("Role"), max_length=20, choices=Role)
    token_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    made_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")  # null: a command, or release 0.1
    is_from_staff = models.BooleanField(default=False)  # or from a command: its link proves the address

    class Meta:
        verbose_name = _("Invitation")

    def __str__(self) -> str:
        return self.email
