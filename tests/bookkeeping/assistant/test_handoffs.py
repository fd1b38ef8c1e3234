import pytest
from django.contrib.auth.models import Permission
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from bookkeeping.assistant import handoffs, views
from bookkeeping.assistant.models import Handoff, Status
from bookkeeping.shops.models import User
from extraction.llm.run import Run
from tests.bookkeeping.factories import url

BADGE = "New replies: 1"


@pytest.fixture
def staff_user(db):
    return User.objects.create_superuser("staff@example.com")


@pytest.fixture
def hand_off(shop, owner):
    def add(user=owner, shop=shop):
        turn = shop.turns.create(user=user, status=Status.HANDED_OFF, stored_run=Run.start("?").model_dump_json())
        return Handoff.objects.create(turn=turn, reason="requested")

    return add


def open_page(client, name, shop):
    return client.get(reverse(name, args=[shop.pk]))


def staff_page(handoff):
    return reverse("admin:assistant_handoff_change", args=[handoff.pk])


def test_the_asker_sees_the_wait_and_then_the_reply_until_it_is_read(browser, shop, hand_off, staff_user):
    handoff = hand_off()
    assertContains(open_page(browser, "overview", shop), "yet to answer: 1")
    assertNotContains(open_page(browser, "ledger", shop), BADGE)

    handoffs.reply(handoff, "확인했어요", staff=staff_user)
    assertNotContains(open_page(browser, "overview", shop), "yet to answer")
    assertContains(open_page(browser, "overview", shop), "New replies from the staff")
    assertContains(open_page(browser, "assistant", shop), url("reply_read", handoff.turn))
    assertContains(open_page(browser, "ledger", shop), BADGE)  # a GET has marked nothing

    assertNotContains(browser.post(url("reply_read", handoff.turn), {"seen_version": 1}), BADGE)
    assertNotContains(open_page(browser, "overview", shop), "New replies")


def test_a_reply_is_unread_again_only_if_its_words_changed(browser, hand_off, staff_user):
    handoff = hand_off()
    handoffs.reply(handoff, "3만 원이에요", staff=staff_user)
    handoffs.mark_read(handoff, seen_version=1)
    handoffs.reply(handoff, "3만 원이에요", staff=staff_user)
    assert not handoff.is_reply_unread
    handoffs.reply(handoff, "5만 원이에요", staff=staff_user)
    for seen_version in ("1", "", "x"):
        browser.post(url("reply_read", handoff.turn), {"seen_version": seen_version})
    assert Handoff.objects.get().is_reply_unread


def test_another_member_neither_sees_nor_clears_the_sign(browser_of, member, shop, hand_off, staff_user):
    handoff, bookkeeper = hand_off(), browser_of(member("bookkeeper"))
    handoffs.reply(handoff, "확인했어요", staff=staff_user)
    assertNotContains(open_page(bookkeeper, "overview", shop), "New replies")
    assert bookkeeper.post(url("reply_read", handoff.turn), {"seen_version": 1}).status_code == 404


def test_an_unread_reply_is_shown_however_old_its_question(browser, shop, hand_off, staff_user, monkeypatch):
    monkeypatch.setattr(views, "_TURNS_SHOWN", 1)
    read, unread, newest = hand_off(), hand_off(), hand_off()
    for handoff in (read, unread, newest):
        handoffs.reply(handoff, "확인했어요", staff=staff_user)
    for handoff in (read, newest):
        handoffs.mark_read(handoff, seen_version=1)
    assert [shown.turn for shown in open_page(browser, "assistant", shop).context["turns"]] == [
        unread.turn,
        newest.turn,
    ]


def test_staff_see_how_many_wait_and_whether_a_reply_was_read(browser_of, hand_off, staff_user):
    staff, answered = browser_of(staff_user), hand_off()
    hand_off()
    assertContains(staff.get(reverse("admin:index")), "Hand-offs to answer: 2")
    staff.post(staff_page(answered), {"reply": "확인했어요", "seen_version": 0})
    listed = staff.get(reverse("admin:assistant_handoff_changelist"))
    assertContains(listed, "Hand-offs to answer: 1")
    assertContains(listed, "Replied, not read yet", count=1)


def test_the_count_is_for_staff_who_may_open_hand_offs(browser_of, hand_off):
    handoff, viewer = hand_off(), User.objects.create_user("viewer@example.com", is_staff=True)
    assertNotContains(browser_of(viewer).get(reverse("admin:index")), "Hand-offs to answer")
    viewer.user_permissions.add(Permission.objects.get(codename="view_handoff"))
    assertContains(browser_of(viewer).get(staff_page(handoff)), "Hand-offs to answer: 1")


def test_a_second_reply_replaces_the_first_only_after_seeing_it(browser_of, hand_off, staff_user):
    handoff, second = hand_off(), browser_of(User.objects.create_superuser("second@example.com"))
    handoffs.reply(handoff, "먼저 쓴 답", staff=staff_user)
    refused = second.post(staff_page(handoff), {"reply": "나중에 쓴 답", "seen_version": 0})
    for words in ("Nothing was saved: staff@example.com", "먼저 쓴 답", "나중에 쓴 답"):
        assertContains(refused, words)
    assert Handoff.objects.get().reply == "먼저 쓴 답"
    second.post(staff_page(handoff), {field.name: field.value() for field in refused.context["adminform"].form})
    assert Handoff.objects.get().reply == "나중에 쓴 답"


def test_the_offices_table_counts_all_for_staff_and_their_own_for_others(
    browser_of, member, shop, outsider, hand_off, staff_user
):
    bookkeeper = member("bookkeeper")
    shop.memberships.create(user=staff_user, role="bookkeeper")
    waiting = [hand_off(), hand_off(bookkeeper)]
    hand_off(outsider, outsider.memberships.get().shop)
    handoffs.reply(hand_off(bookkeeper), "확인했어요", staff=staff_user)

    own = browser_of(bookkeeper).get(reverse("clients"))
    assertContains(own, "Unanswered: 1")
    assertContains(own, BADGE)
    staff = browser_of(staff_user)
    table = staff.get(reverse("clients"))
    assertContains(table, "Unanswered: 2")
    assertNotContains(table, BADGE)
    query = f"?replied_at__isempty=1&turn__shop__id__exact={shop.pk}"
    assertContains(table, query.replace("&", "&amp;"))
    assert list(staff.get(reverse("admin:assistant_handoff_changelist") + query).context["cl"].result_list) == waiting
