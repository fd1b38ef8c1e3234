import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission

from bookkeeping.ledger.models import Entry
from bookkeeping.receipts.models import Receipt
from bookkeeping.shops.models import User
from tests.bookkeeping.factories import ILLEGIBLE, shown_form

QUEUE = "/admin/receipts/receipt/"


@pytest.fixture
def staff(browser_of, db):
    return browser_of(User.objects.create_superuser("staff@example.com"))


def page(receipt):
    return f"{QUEUE}{receipt.pk}/change/"


def logged():
    return list(LogEntry.objects.exclude(change_message="Viewed.").values_list("user__email", "change_message"))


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
    assert LogEntry.objects.get().change_message == "Viewed."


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


def test_the_other_staff_pages_open(staff, shop, owner):
    for path in ("", "admin/logentry/", f"shops/shop/{shop.pk}/change/", f"shops/user/{owner.pk}/change/"):
        assert staff.get(f"/admin/{path}").status_code == 200
