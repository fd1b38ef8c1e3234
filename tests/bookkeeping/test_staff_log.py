import pytest
from django.contrib import admin
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Group
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from bookkeeping.assistant.models import Handoff
from bookkeeping.shops.logged_admin import LoggedAdmin
from bookkeeping.shops.models import User
from extraction.llm.run import Run


@pytest.fixture
def staff(browser_of, db):
    return browser_of(User.objects.create_superuser("staff@example.com"))


@pytest.fixture
def rows(shop, owner, read):
    turn = shop.turns.create(user=owner, stored_run=Run.start("?").model_dump_json())
    return {
        "receipt": read(),
        "handoff": Handoff.objects.create(turn=turn, reason="requested"),
        "call": turn.calls.create(step=0, position=0, name="ledger_get_totals"),
        "shop": shop,
        "account": owner,
    }


def address(row, view, *arguments):
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_{view}", args=arguments)


def test_every_staff_page_about_shops_or_people_logs_its_looks():
    unlogged = {
        model
        for model, pages in admin.site._registry.items()
        if not (isinstance(pages, LoggedAdmin) and pages.logs_looks)
    }
    assert unlogged == {Group, LogEntry}


@pytest.mark.parametrize("name", ["receipt", "handoff", "call", "shop", "account"])
def test_opening_a_row_is_logged(staff, rows, name):
    row = rows[name]
    staff.get(address(row, "change", row.pk))
    entry = LogEntry.objects.get()
    assert (entry.user.email, entry.get_edited_object(), entry.change_message) == ("staff@example.com", row, "Viewed.")


def test_a_list_is_one_line_that_names_its_rows(staff, read):
    first, second = read(), read(total_krw=8_600)
    staff.get(address(first, "changelist"))
    assert LogEntry.objects.get().change_message == f"Viewed the list: #{second.pk}, #{first.pk}."
    assert staff.get(reverse("admin:index")).status_code == 200


def test_a_page_that_answers_a_bad_form_is_logged_too(staff, rows):
    handoff = rows["handoff"]
    staff.post(address(handoff, "change", handoff.pk), {"reply": "가" * 5_000})
    assert LogEntry.objects.get().change_message == "Viewed."


@pytest.mark.parametrize(
    ("stored", "korean"),
    [
        ("Viewed.", "열어 봤어요."),
        ("Viewed the photo.", "사진을 열어 봤어요."),
        ("Asked for a new reading.", "다시 읽도록 했어요."),
        ("Approved as entry #12.", "장부에 #12 기록으로 올렸어요."),
        ("Corrected entry #12.", "#12 기록을 고쳤어요."),
        ("Viewed the list: #2, #1.", "목록을 봤어요: #2, #1"),
        ('[{"changed": {"fields": ["Reply"]}}]', "답변"),
    ],
)
def test_a_stored_line_is_shown_in_the_readers_language(staff, shop, owner, settings, stored, korean):
    entry = LogEntry.objects.log_actions(owner.pk, [shop], CHANGE, stored, single_object=True)
    assertNotContains(staff.get(address(entry, "changelist")), korean)
    staff.cookies[settings.LANGUAGE_COOKIE_NAME] = "ko"
    for path in (address(entry, "changelist"), address(entry, "change", entry.pk), address(shop, "history", shop.pk)):
        page = staff.get(path)
        assertContains(page, korean)
        assertNotContains(page, stored)
    assert LogEntry.objects.get().change_message == stored


@pytest.mark.parametrize("stored", ["2단계 인증 끄기", "100% of #3 and #4"])
def test_a_line_with_no_translation_is_shown_as_stored(staff, shop, owner, stored):
    entry = LogEntry.objects.log_actions(owner.pk, [shop], CHANGE, stored, single_object=True)
    assertContains(staff.get(address(entry, "changelist")), stored)
