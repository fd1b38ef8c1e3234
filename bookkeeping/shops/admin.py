from typing import TYPE_CHECKING, Any, cast

from allauth.mfa.models import Authenticator
from django import forms
from django.contrib import admin, messages
from django.contrib.admin.models import LogEntry
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.fields import BusinessNumberField
from bookkeeping.shops import accounts, invitations, members, profile, services, staff_log
from bookkeeping.shops.logged_admin import LoggedAdmin
from bookkeeping.shops.models import Invitation, Membership, Role, Shop, User
from bookkeeping.shops.users import update_account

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


class _RefusingAdmin(KeptAdmin):
    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Django saves the whole page in one transaction, so a service's refusal undoes all of it."""
        try:
            return super().changeform_view(request, *args, **kwargs)
        except RefusedError as refusal:
            self.message_user(request, _("Nothing was saved. %(reason)s") % {"reason": refusal}, messages.ERROR)
            return redirect(request.get_full_path())


class _MemberForm(forms.ModelForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk and "user" in self.fields:  # another account would inherit the member's API tokens
            self.fields["user"].disabled = True


class MemberInline(TabularInline):
    model = Membership
    form = _MemberForm
    autocomplete_fields = ["user"]
    extra = 0


class WaitingMemberInline(TabularInline):
    """These become members once their addresses are proved, so the permissions are those for members."""

    model = Invitation
    fields = ["email", "role"]
    verbose_name_plural = _("Joins once the address is proved")
    extra = 0

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invitation]:
        return Invitation.objects.filter(is_from_staff=True)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return MemberInline(Shop, self.admin_site).has_view_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return MemberInline(Shop, self.admin_site).has_delete_permission(request, obj)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Shop)
class ShopAdmin(_RefusingAdmin):
    list_display = ["name", "id", "business_number", "created_at"]
    search_fields = ["name", "business_number"]
    inlines = [MemberInline, WaitingMemberInline]

    def get_inlines(self, request: HttpRequest, obj: Shop | None) -> list[Any]:
        if request.method == "POST":  # as the page was when it was opened
            is_waiting = "invitations-TOTAL_FORMS" in request.POST
        else:
            is_waiting = obj is not None and obj.invitations.filter(is_from_staff=True).exists()
        return list(self.inlines) if is_waiting else [MemberInline]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> forms.Field | None:
        if db_field.name == "business_number":
            return BusinessNumberField(label=db_field.verbose_name, required=False)
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: Shop, form: Any, change: bool) -> None:
        """This page has no date, so a new trade or answer about employees holds on every day that is not closed."""
        services.update_shop(obj, name=obj.name, business_number=obj.business_number)
        if {"trade", "has_employees"} & set(form.changed_data):
            profile.update_profile(obj, trade=obj.trade, has_employees=obj.has_employees)

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        formset.save(commit=False)
        if formset.model is Invitation:
            self._withdraw_invitations(formset)
        else:
            self._save_members(request, form.instance, formset)

    def _withdraw_invitations(self, formset: Any) -> None:
        if len(formset.deleted_objects) < len(formset.deleted_forms):  # Django passes over a row that is gone
            raise RefusedError(_("That invitation was accepted or changed meanwhile. Check the members."))
        for invitation in formset.deleted_objects:
            invitations.withdraw_invitation(invitation)

    def _save_members(self, request: HttpRequest, shop: Shop, formset: Any) -> None:
        """New owners come first, so that one save can hand the shop over."""
        staff = cast(User, request.user)
        tokens = {
            member.user: invitations.admit(shop, member.user, role=member.role, by=staff)
            for member in formset.new_objects
        }
        changed = [member for member, _fields in formset.changed_objects]
        for member in sorted(changed, key=lambda member: member.role != Role.OWNER):
            members.change_role(member, role=member.role)
        for member in formset.deleted_objects:
            members.remove_member(member)
        for user, token in tokens.items():
            if token:
                self._show_invitation(request, user, token)

    def _show_invitation(self, request: HttpRequest, user: User, token: str) -> None:
        note = _("Nobody has proved the address of %(email)s, so they join by this link. Send it to them: %(link)s")
        link = accounts.link(request, reverse("join", args=[token]))
        self.message_user(request, note % {"email": user.email, "link": link}, messages.WARNING)


@admin.register(User)
class UserAdmin(_RefusingAdmin):
    list_display = ["email", "is_active", "is_staff", "last_login"]
    search_fields = ["email"]
    ordering = ["email"]
    readonly_fields = ["is_address_proved", "password_link"]
    fields = ["email", *readonly_fields, "is_active", "is_staff", "is_superuser", "groups", "user_permissions"]
    filter_horizontal = ["groups", "user_permissions"]
    actions = ["turn_off_two_step"]

    @admin.display(description=_("Address proved"), boolean=True)
    def is_address_proved(self, user: User) -> bool:
        return not user.needs_proof

    @admin.display(description=_("Password"))
    def password_link(self, user: User) -> str:
        page = f"{reverse('client_password_link')}?{urlencode({'email': user.email})}"
        return format_html('<a href="{}">{}</a>', page, _("Make a password link"))

    @admin.action(description=_("Turn off two-step sign-in"), permissions=["change"])
    def turn_off_two_step(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            Authenticator.objects.filter(user=user).delete()
            self.log_change(request, user, gettext_noop("Turned off two-step sign-in."))
        self.message_user(request, _("Two-step sign-in is off for those accounts."))

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        update_account(obj)
        if obj.email != form.initial["email"]:
            self._name_shops_left_waiting(request, form.initial["email"])

    def _name_shops_left_waiting(self, request: HttpRequest, email: str) -> None:
        """They do not follow the account, which may never have been their addressee's."""
        if names := [invitation.shop.name for invitation in invitations.awaiting_proof(email)]:
            note = _("These shops still wait for %(email)s. If it was wrong, change their members: %(shops)s")
            self.message_user(request, note % {"email": email, "shops": ", ".join(names)}, messages.WARNING)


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
