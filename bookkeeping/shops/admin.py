from typing import TYPE_CHECKING, Any

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django import forms
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from bookkeeping.common.fields import BusinessNumberField
from bookkeeping.shops import profile, services, staff_log
from bookkeeping.shops.logged_admin import LoggedAdmin
from bookkeeping.shops.models import Membership, Shop, User

if TYPE_CHECKING:
    ModelAdmin = admin.ModelAdmin[Any]
    TabularInline = admin.TabularInline[Any, Any]
else:
    ModelAdmin, TabularInline = admin.ModelAdmin, admin.TabularInline


class KeptAdmin(LoggedAdmin):
    """For rows that only the services make, and that nobody deletes."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class MemberInline(TabularInline):
    model = Membership
    autocomplete_fields = ["user"]
    extra = 0


@admin.register(Shop)
class ShopAdmin(KeptAdmin):
    list_display = ["name", "id", "business_number", "created_at"]
    search_fields = ["name", "business_number"]
    inlines = [MemberInline]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> forms.Field | None:
        if db_field.name == "business_number":
            return BusinessNumberField(label=db_field.verbose_name, required=False)
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: Shop, form: Any, change: bool) -> None:
        """This page has no date, so a new trade or answer about employees holds on every day that is not closed."""
        services.update_shop(obj, name=obj.name, business_number=obj.business_number)
        if {"trade", "has_employees"} & set(form.changed_data):
            profile.update_profile(obj, trade=obj.trade, has_employees=obj.has_employees)


@admin.register(User)
class UserAdmin(KeptAdmin):
    list_display = ["email", "is_active", "is_staff", "last_login"]
    search_fields = ["email"]
    ordering = ["email"]
    fields = ["email", "is_active", "is_staff", "is_superuser", "groups", "user_permissions"]
    filter_horizontal = ["groups", "user_permissions"]
    actions = ["turn_off_two_step"]

    @admin.action(description=_("Turn off two-step sign-in"), permissions=["change"])
    def turn_off_two_step(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            Authenticator.objects.filter(user=user).delete()
            self.log_change(request, user, gettext_noop("Turned off two-step sign-in."))
        self.message_user(request, _("Two-step sign-in is off for those accounts."))

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        EmailAddress.objects.filter(user=obj).exclude(email=obj.email).delete()  # or the old one would still sign in


@admin.register(LogEntry)
class StaffLogAdmin(KeptAdmin):
    list_display = ["action_time", "user", "content_type", "object_repr", "action"]
    list_filter = [("content_type", admin.RelatedOnlyFieldListFilter), ("user", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["user", "content_type"]
    fields = ["action_time", "user", "content_type", "object_repr", "action"]
    logs_looks = False

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("Staff log")})

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> LogEntry | None:
        entry: LogEntry | None = super().get_object(request, object_id, from_field)
        if entry:
            entry.change_message = staff_log.wording(entry)  # the page's heading repeats it; never saved
        return entry

    @admin.display(description=_("Action"))
    def action(self, entry: LogEntry) -> str:
        return staff_log.wording(entry)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
