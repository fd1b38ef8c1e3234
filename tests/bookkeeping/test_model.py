"""The worker with a model configured: consent, waits, the cap and what staff see. The SDK is real."""

from argparse import Namespace
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from bookkeeping import doctor
from bookkeeping.common.errors import RefusedError
from bookkeeping.llm import services as llm
from bookkeeping.receipts import lifecycle, reading, second_reading
from bookkeeping.receipts.models import Receipt
from bookkeeping.shops.models import User
from extraction import pipeline
from tests.bookkeeping.factories import DAY, codes
from tests.extraction.model_reader.papers import CLEAN, document
from tests.extraction.paper import extraction_of
from tests.extraction.vendors import KEY, FakeVendors, Reply

ANSWER = document(purchased_on=str(DAY))


@pytest.fixture
def vendor(monkeypatch):
    paper = CLEAN.replace("2026-11-03", str(DAY))
    monkeypatch.setattr("tests.extraction.paper.TODAY", pipeline.today_in_korea())
    monkeypatch.setattr(pipeline, "extract", lambda data, **options: extraction_of(paper))
    with FakeVendors() as server:
        for name, value in server.environment("anthropic", JANGBU_MODEL_POLICY="always").items():
            monkeypatch.setenv(name, value)
        server.will_say(ANSWER)
        yield server


@pytest.fixture
def agree(vendor, shop, owner):
    shop.business_number = ""  # the seller on these receipts has the fixture's number
    shop.save()

    def choose(text=True, image=False):
        llm.record_consent(
            shop, user=owner, shown_recipient=llm.recipient(llm.current_reader()), text=text, image=image
        )

    return choose


def work(receipt):
    reading.read(receipt.pk)
    return Receipt.objects.get(pk=receipt.pk)


def test_nothing_is_sent_without_consent_after_withdrawal_or_to_another_recipient(vendor, agree, queued, monkeypatch):
    assert work(queued()).reading.reader == "builtin"
    agree()
    agree(text=False)
    work(queued())
    agree()
    monkeypatch.setenv("JANGBU_BASE_URL", f"http://localhost:{vendor.server_port}")
    work(queued())
    assert vendor.requests == []


def test_another_shops_consent_does_not_count(vendor, outsider, queued):
    theirs = outsider.memberships.get().shop
    llm.record_consent(
        theirs, user=outsider, shown_recipient=llm.recipient(llm.current_reader()), text=True, image=True
    )
    work(queued())
    assert vendor.requests == []


def test_the_owner_opts_in_and_the_choice_is_recorded(vendor, browser, shop, owner):
    address = reverse("model_settings", args=[shop.pk])
    shown = browser.get(address).context["recipient"]
    browser.post(address, {"recipient": shown, "text": "on"})
    consent = shop.consents.get()
    assert (consent.given_by, consent.text, consent.image, shown in consent.notice) == (owner, True, False, True)
    for choice in ({"shown_recipient": "openai (elsewhere)", "text": True}, {"shown_recipient": shown, "text": False}):
        with pytest.raises(RefusedError):
            llm.record_consent(shop, user=owner, image=True, **choice)


def test_the_photo_is_a_separate_choice(vendor, agree, queued):
    agree()
    receipt = work(queued())
    assert (receipt.status, receipt.reading.reader, "image/jpeg" in vendor.sent()) == ("posted", "anthropic", False)
    agree(image=True)
    work(queued())
    assert "image/jpeg" in vendor.sent()


def test_the_owner_chooses_between_two_totals(vendor, agree, queued, browser):
    agree()
    vendor.will_say(ANSWER | {"total_krw": 8_200})
    receipt = work(queued())
    (question,) = browser.get(receipt.get_absolute_url()).context["questions"]
    assert (receipt.status, [choice.value for choice in question.choices]) == ("confirm", [8_700, 8_200])


def test_a_busy_vendor_is_waited_for_on_the_row_and_then_the_builtin_reading_stands(vendor, agree, queued):
    agree()
    vendor.will_say(Reply(status=429, headers={"Retry-After": "120"}))
    receipt = queued()
    for made in (1, 2):
        receipt = work(work(receipt))  # the second wake-up comes too early
        assert (receipt.status, receipt.tries, len(vendor.requests)) == ("queued", 0, made)
        assert timedelta(seconds=60) < receipt.due_at - timezone.now() <= timedelta(seconds=120)
        Receipt.objects.update(due_at=timezone.now())
    receipt = work(receipt)
    assert (receipt.status, receipt.entry.total_krw) == ("posted", 8_700)
    assert ([each.code for each in receipt.findings], receipt.model_calls.count()) == (["model_unavailable"], 3)


def test_reading_again_gives_the_model_its_rounds_back(read):
    receipt = read(total_krw=8_600)
    Receipt.objects.update(model_waits=2)
    lifecycle.read_again(receipt)
    assert Receipt.objects.get().model_waits == 0


def test_a_fault_in_the_second_reading_does_not_lose_the_first(agree, queued, monkeypatch):
    agree()
    monkeypatch.setattr(second_reading, "consult", lambda *args, **options: 1 / 0)
    receipt = work(queued())
    assert (receipt.status, codes(receipt), receipt.findings[0].code) == ("posted", [], "model_broken")


def test_the_monthly_cap(vendor, agree, queued, shop, settings):
    agree()
    settings.MONTHLY_TOKENS = 200
    shop.token_usage.create(month=(timezone.localdate() - timedelta(days=40)).replace(day=1), tokens=999)
    receipts = [work(queued()) for _ in range(3)]
    assert (len(vendor.requests), llm.tokens_used(shop)) == (2, 240)
    assert "model_cap_reached" in [each.code for each in receipts[2].findings]


def test_staff_see_each_call_and_the_rates(vendor, agree, queued, browser_of):
    agree()
    vendor.will_say(f"<script>{KEY}</script>")
    first = work(queued())
    vendor.will_say(ANSWER | {"total_krw": 1})
    work(queued())
    staff = browser_of(User.objects.create_superuser("staff@example.com"))
    page = staff.get(f"/admin/receipts/modelcall/{first.model_calls.get().pk}/change/", follow=True).text
    assert all(text in page for text in ("anthropic/test-model", "&lt;script&gt;[key]", "100 tokens in, 20 out"))
    (week,) = staff.get("/admin/receipts/modelcall/").context["weeks"]
    assert (week.readings, week.confirm_percent, week.calls, week.failure_percents) == (2, 50, 2, [0, 0, 50, 0, 50])


def test_doctor_names_the_remedy(vendor, db, monkeypatch, capsys):
    monkeypatch.delitem(doctor.CHECKS, "Assistant")  # this server does not stream
    assert (doctor.run(Namespace()), capsys.readouterr().out.count("ok  ")) == (0, len(doctor.CHECKS))
    monkeypatch.setenv("ANTHROPIC_API_KEY", "wrong-secret-key")
    assert doctor.run(Namespace()) == 1
    last = capsys.readouterr().out.splitlines()[-1]
    assert (last[:4], "Put a valid key in ANTHROPIC_API_KEY." in last, "wrong-secret" in last) == ("FAIL", True, False)
