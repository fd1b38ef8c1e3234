import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission
from pytest_django.asserts import assertContains

from bookkeeping.ledger.models import Entry
from bookkeeping.receipts import admin, lifecycle, posting, splitting
from bookkeeping.receipts.models import Closed, Receipt
from bookkeeping.reconciliation import entries
from bookkeeping.shops.models import User
from tests.bookkeeping.factories import ILLEGIBLE, shown_form, values_of

QUEUE = "/admin/receipts/receipt/"


@pytest.fixture
def staff(browser_of, db):
    return browser_of(User.objects.create_superuser("staff@example.com"))


def page(receipt):
    return f"{QUEUE}{receipt.pk}/change/"


def logged():
    return list(
        LogEntry.objects.exclude(change_message__startswith="Viewed").values_list("user__email", "change_message")
    )


def test_the_queue_filters_by_status_finding_and_shop(staff, read, outsider):
    read()
    mismatched, illegible = read(total_krw=8_600), read(**ILLEGIBLE)

    def listed(**query):
        return list(staff.get(QUEUE, query).context["cl"].result_list)

    assert listed(status__exact="retake") == [illegible]
    assert listed(finding="items_mismatch") == [mismatched]
    assert listed(queue="waiting") == [illegible, mismatched]
    assert listed(shop__id__exact=outsider.memberships.get().shop_id) == []


def test_one_page_has_the_photo_text_document_findings_and_support(staff, read):
    response = staff.get(page(read(total_krw=8_600, reading={"support": ["tax"]})))
    for expected in ("합계 팔천칠백", "schema_version", "items_mismatch", "The tax lines add up to the total"):
        assert expected in response.text
    assert staff.get(response.context["pages"][0].url)["Content-Type"] == "image/jpeg"
    assert [entry.change_message for entry in LogEntry.objects.order_by("pk")] == ["Viewed.", "Viewed the photo."]


def test_approving_is_logged_and_leaves_the_rates_as_read(staff, read):
    read()
    receipt = read(total_krw=8_600)
    staff.post(page(receipt), shown_form(staff.get(page(receipt))))
    assert logged() == [("staff@example.com", f"Approved as entry {Entry.objects.get(total_krw=8_600)}.")]
    rates = {status: percent for status, _, percent in staff.get(QUEUE).context["rates"]}
    assert rates == {"posted": 50, "confirm": 50, "retake": 0, "failed": 0}


def test_correcting_is_a_logged_revision(staff, read):
    receipt = read()
    staff.post(page(receipt), shown_form(staff.get(page(receipt))) | {"merchant": "달토끼"})
    assert Entry.objects.get().revisions.get(number=2).made_by.email == "staff@example.com"
    assert logged() == [("staff@example.com", f"Corrected entry {receipt.entry}.")]


def test_reading_again_keeps_the_old_reading_and_spares_a_posted_receipt(staff, read):
    posted, waiting = read(), read(total_krw=8_600)
    staff.post(QUEUE, {"action": "read_again", "_selected_action": [posted.pk, waiting.pk]})
    assert list(Receipt.objects.in_progress()) == [waiting]
    assert read(waiting, total_krw=8_500).readings.count() == 2
    assert logged() == [("staff@example.com", "Asked for a new reading.")]


def test_staff_who_may_only_look_cannot_act(browser_of, read):
    viewer = User.objects.create_user("viewer@example.com", is_staff=True)
    viewer.user_permissions.add(Permission.objects.get(codename="view_receipt"))
    client, receipt = browser_of(viewer), read(total_krw=8_600)
    assert client.post(page(receipt), shown_form(client.get(page(receipt)))).status_code == 403
    assert client.post(page(receipt), {"action": "set_aside"}).status_code == 403


def test_the_other_staff_pages_open(staff, shop, owner):
    for path in ("", "admin/logentry/", f"shops/shop/{shop.pk}/change/", f"shops/user/{owner.pk}/change/"):
        assert staff.get(f"/admin/{path}").status_code == 200


def post_it(receipt, user):
    posting.confirm(receipt, values_of(), user=user)


def assert_says_and_keeps(response, cause):
    assertContains(response, "Nothing was saved.")
    assertContains(response, cause)
    assertContains(response, "<dd>직접 &lt;적은&gt; 상호</dd>", html=True)


def typed_form(staff, receipt):
    return shown_form(staff.get(page(receipt))) | {"merchant": "직접 <적은> 상호"}


@pytest.mark.parametrize(
    ("meanwhile", "cause"),
    [
        (post_it, "was posted"),
        (lambda receipt, user: lifecycle.close(receipt, Closed.DISCARDED), "set this receipt aside"),
        (lambda receipt, user: lifecycle.close(receipt, Closed.REPLACED), "with a new photo"),
        (lambda receipt, user: splitting.split(receipt, splitting.left_and_right(0.5), user=user), "split this file"),
        (lambda receipt, user: lifecycle.read_again(receipt), "a new reading"),
    ],
)
def test_approving_what_was_dealt_with_meanwhile_says_so_and_keeps_the_typing(staff, read, owner, meanwhile, cause):
    receipt = read(total_krw=8_600)
    form = typed_form(staff, receipt)
    meanwhile(receipt, owner)
    assert_says_and_keeps(staff.post(page(receipt), form), cause)
    assert not Entry.objects.filter(merchant=form["merchant"]).exists()
    assert logged() == []


def test_a_posting_between_the_check_and_the_save_is_told_too(staff, read, owner, monkeypatch):
    receipt = read(total_krw=8_600)
    form, confirmation = typed_form(staff, receipt), admin.Confirmation

    def overtaken_confirmation(*arguments):
        post_it(receipt, owner)
        return confirmation(*arguments)

    monkeypatch.setattr(admin, "Confirmation", overtaken_confirmation)
    assert_says_and_keeps(staff.post(page(receipt), form), "was posted")


def test_correcting_after_someone_else_names_them_and_offers_the_present_values(staff, read, owner):
    receipt = read()
    form = typed_form(staff, receipt)
    entries.edit(receipt.entry, receipt.entry.values.but(memo="사장님 메모"), user=owner, seen_revision=1)
    refused = staff.post(page(receipt), form)
    assert_says_and_keeps(refused, "entry was changed")
    assert refused.context["overtaken"].last_revision.made_by == owner
    staff.post(page(receipt), shown_form(refused) | {"merchant": form["merchant"]})
    assert Entry.objects.values_list("merchant", "memo").get() == (form["merchant"], "사장님 메모")


def test_correcting_an_entry_that_was_voided_meanwhile_says_so(staff, read, owner):
    receipt = read()
    form = typed_form(staff, receipt)
    entries.void(receipt.entry, user=owner)
    assert_says_and_keeps(staff.post(page(receipt), form), "voided")


@pytest.mark.parametrize("is_posted_again", [False, True])
def test_a_correction_never_lands_on_a_receipt_that_left_its_entry(staff, read, post, owner, is_posted_again):
    receipt = read(total_krw=8_600)
    entry = posting.attach(receipt, post(total_krw=500).pk, user=owner)
    assertContains(staff.get(page(receipt)), f'name="seen_entry" value="{entry.pk}"')
    form = typed_form(staff, receipt) | {"seen_entry": entry.pk}
    posting.separate(receipt, user=owner)
    if is_posted_again:
        post_it(receipt, owner)
    assert_says_and_keeps(staff.post(page(receipt), form), "taken from its entry")
    assert not Entry.objects.filter(merchant=form["merchant"]).exists()


def test_reloading_a_refused_save_is_refused_again(staff, read, owner, transactional_db):
    receipt = read(total_krw=8_600)
    form = typed_form(staff, receipt) | {"form_key": "one"}
    post_it(receipt, owner)
    staff.post(page(receipt), form)
    assert_says_and_keeps(staff.post(page(receipt), form), "was posted")


def test_a_form_with_errors_says_at_the_top_that_nothing_was_saved(staff, read):
    receipt = read(total_krw=8_600)
    refused = staff.post(page(receipt), typed_form(staff, receipt) | {"total_krw": "얼마"})
    assertContains(refused, "Nothing was saved. Check the form below.")


def test_setting_aside_is_logged_and_can_be_undone(staff, read):
    receipt = read(**ILLEGIBLE)
    assertContains(staff.post(page(receipt), {"action": "set_aside"}, follow=True), 'value="bring_back"')
    assert Receipt.objects.get().closed_as == Closed.DISCARDED
    staff.post(page(receipt), {"action": "bring_back"})
    assert Receipt.objects.get().is_waiting
    assert {line for _who, line in logged()} == {"Set the receipt aside.", "Brought the receipt back."}


def test_setting_several_aside_spares_and_names_a_posted_one(staff, read):
    posted, waiting = read(), read(**ILLEGIBLE)
    listed = staff.post(QUEUE, {"action": "set_aside", "_selected_action": [posted.pk, waiting.pk]}, follow=True)
    assert list(Receipt.objects.filter(closed_as=Closed.DISCARDED)) == [waiting]
    assertContains(listed, f"{posted}: This receipt has already been dealt with.")


@pytest.mark.parametrize("select_across", [0, 1])
@pytest.mark.parametrize("action", ["set_aside", "read_again"])
def test_an_action_on_the_waiting_list_names_a_receipt_posted_meanwhile(staff, read, owner, action, select_across):
    receipt = read(total_krw=8_600)
    posting.confirm(receipt, values_of(), user=owner)
    chosen = {"action": action, "index": 0, "select_across": select_across, "_selected_action": [receipt.pk]}
    listed = staff.post(f"{QUEUE}?queue=waiting", chosen, follow=True)
    assertContains(listed, f"{receipt}: This receipt has already been dealt with.")


def test_bringing_back_does_not_undo_the_owners_split(staff, read):
    receipt = lifecycle.close(read(**ILLEGIBLE), Closed.SPLIT)
    assertContains(staff.post(page(receipt), {"action": "bring_back"}, follow=True), "is not set aside")
    assert Receipt.objects.get().closed_as == Closed.SPLIT
