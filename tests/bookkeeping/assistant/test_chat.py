import re

from django.urls import reverse
from pytest_django.asserts import assertContains

from bookkeeping.assistant import conversation, queue
from bookkeeping.assistant.models import Handoff, Turn
from bookkeeping.celery import ASSISTANT_QUEUE
from bookkeeping.ledger.services import post_entry
from bookkeeping.llm import services as llm
from bookkeeping.shops.models import User
from tests.bookkeeping.factories import DAY, url, values_of


def page(shop):
    return reverse("assistant", args=[shop.pk])


def test_with_a_model_every_page_leads_to_the_assistant(chat, browser, shop):
    assert page(shop) in browser.get(reverse("ledger", args=[shop.pk])).text


def test_without_a_model_nothing_leads_to_the_assistant_and_it_names_no_setting(browser, shop):
    assert page(shop) not in browser.get(reverse("ledger", args=[shop.pk])).text
    shown = browser.post(page(shop), {"question": "얼마야?"}).text
    assert "No language model is connected" in shown
    assert "JANGBU_READER" not in shown
    assert not Turn.objects.exists()


def test_consent_to_receipts_is_none_to_the_assistant_and_withdrawing_stops_a_turn(chat, browser, shop, owner):
    turn = conversation.ask(shop, "얼마야?", user=owner)
    recipient = llm.recipient(llm.current_reader())
    browser.post(reverse("model_settings", args=[shop.pk]), {"recipient": recipient, "text": "on"})
    assert (chat.work(turn).status, chat.model.requests) == ("stopped", [])
    assert "has to agree first" in browser.get(page(shop)).text


def test_a_question_goes_to_its_own_queue_and_a_second_one_keeps_its_text(chat, browser, shop, sent):
    browser.post(page(shop), {"question": "얼마야?"})
    assert sent.call_args.kwargs["queue"] == ASSISTANT_QUEUE
    assert 'value="그리고?"' in browser.post(page(shop), {"question": "그리고?"}).text
    assert Turn.objects.count() == 1


def test_the_draft_shows_while_it_is_written_and_only_to_its_asker(chat, browser, browser_of, member, shop, owner):
    turn = conversation.ask(shop, "얼마야?", user=owner)
    queue.held(queue.claim(turn.pk)).update(draft="지난달에는")
    assert "지난달에는" in browser.get(url("turn", turn)).text
    assert browser_of(member("bookkeeper")).get(url("turn", turn)).status_code == 404


def test_the_models_words_stay_text_and_only_this_shops_entries_are_linked(chat, browser, post, outsider):
    own = post()
    other = post_entry(outsider.memberships.get().shop, values_of(), user=outsider, basis="person")
    turn = chat.ask(f'<img src="https://example.com/x"> [a](https://example.com) #{own.pk} #{other.pk}')
    html = browser.get(url("turn", turn)).text
    assert (re.findall('href="([^"]+)"', html), "<img" in html) == ([own.get_absolute_url()], False)


def test_an_amount_that_no_tool_gave_is_flagged(chat, browser, post):
    post()
    totals = [("ledger_get_totals", {"start": str(DAY), "end": str(DAY)})]
    right, wrong = (browser.get(url("turn", chat.ask(totals, f"{won}원이에요."))).text for won in ("11,000", "12,000"))
    assert ("not looked up" in right, "not looked up" in wrong) == (False, True)
    assert "새벽상회" in browser.get(re.search('href="([^"]+)"', right)[1].replace("&amp;", "&")).text


def test_the_card_shows_before_and_after(chat, browser, post):
    turn = chat.propose("ledger_preview_change", entry_id=post(account="travel").pk, account="차량유지비")
    assert "<del>여비교통비</del> → <b>차량유지비</b>" in browser.get(page(chat.shop)).text
    browser.post(url("decide", turn), {"hold": turn.shown_holds.get().token, "decision": "approve"})
    assert "Done, as you approved" in browser.get(url("turn", chat.work(turn))).text


def test_earlier_messages_go_back_unchanged_until_they_grow_too_long(chat, monkeypatch):
    first = chat.ask("하나.").run.history
    chat.ask("둘.")
    assert chat.model.requests[0].history[:2] == first
    monkeypatch.setattr(conversation, "_LONGEST_CONTEXT_TOKENS", 50)
    chat.ask("셋.")
    assert len(chat.model.requests[0].history) == 1


def test_tokens_count_against_the_shops_month(chat, browser, shop, settings):
    chat.ask([("ledger_list_waiting", {})], "없어요.")
    settings.MONTHLY_TOKENS = llm.tokens_used(shop)
    assert (settings.MONTHLY_TOKENS, "used up" in browser.post(page(shop), {"question": "또"}).text) == (200, True)


def test_a_hand_off_reaches_staff_and_their_reply_the_chat(chat, browser, browser_of, shop):
    chat.ask("안녕하세요.", question="안녕")
    chat.ask([("staff_hand_off", {"summary": "매출이 다르다고 함"})], question="사람 불러 줘")
    staff = browser_of(User.objects.create_superuser("staff@example.com"))
    listed = staff.get(reverse("admin:assistant_handoff_changelist"))
    assertContains(listed, "<td>50%</td><td>200</td>", html=True)
    address = reverse("admin:assistant_handoff_change", args=[Handoff.objects.get().pk])
    assert all(words in staff.get(address).text for words in ("매출이 다르다고 함", "안녕하세요.", "staff_hand_off"))
    staff.post(address, {"reply": "확인했어요 <b>"})
    assert "확인했어요 &lt;b&gt;" in browser.get(page(shop)).text
    assert "staff_hand_off" in staff.get(reverse("admin:assistant_auditedcall_changelist")).text


def test_a_turn_that_keeps_killing_its_worker_is_handed_off(chat, shop, owner):
    turn = conversation.ask(shop, "얼마야?", user=owner)
    Turn.objects.update(interruptions=3)
    assert (chat.work(turn).handoff.reason, chat.model.requests) == ("unavailable", [])
