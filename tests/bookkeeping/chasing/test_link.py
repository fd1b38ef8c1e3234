import io
import logging
import zipfile
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from bookkeeping.backups import whole_shop
from bookkeeping.chasing import links, services
from bookkeeping.chasing.models import EvidenceRequest, Note
from bookkeeping.form_keys.models import FormKey
from tests.bookkeeping.factories import PASSWORD, picture, url


def test_it_shows_the_purchases_asked_about_and_nothing_else(browser, shop, keeper, post, ask):
    asked = ask(post(merchant="새벽상회", memo="비밀 메모"))
    post(merchant="온길마트")
    for visitor in (Client(), browser):
        page = visitor.get(links.path_of(asked))
        assert "새벽상회" in page.text
        assert "11,000" in page.text
        assert [
            each for each in (shop.name, keeper.email, "비밀 메모", "온길마트", "/shops/") if each in page.text
        ] == []
        assert page["Referrer-Policy"] == "no-referrer"
        assert "no-store" in page["Cache-Control"]


@pytest.mark.parametrize("end", ["expired", "fast clock", "withdrawn", "demoted", "removed", "barred"])
def test_an_ended_link_shows_nothing_and_takes_nothing(browser, shop, keeper, typed, ask, send, end):
    asked = ask(typed)
    membership = shop.memberships.filter(user=keeper)
    match end:
        case "expired":
            shop.evidence_requests.update(expires_at=timezone.now())
        case "fast clock":
            shop.evidence_requests.update(expires_at=timezone.now() + timedelta(days=365))
        case "withdrawn":
            browser.post(url("withdraw_evidence_request", asked))
        case "demoted":
            membership.update(role="accountant")
        case "removed":
            membership.delete()
            shop.memberships.create(user=keeper, role="bookkeeper")
        case "barred":
            keeper.is_active = False
            keeper.save()
    page = Client().get(links.path_of(asked))
    assert page.status_code == send(asked).status_code == 404
    assert "달토끼" not in page.text
    assert not shop.receipts.exists()
    assert links.path_of(asked) not in browser.get(url("evidence_request", asked)).text


def test_a_link_opens_only_its_own_request(shop, typed, post, ask):
    first, second = ask(typed), ask(post())
    signature = links.path_of(first).strip("/").partition("-")[2]
    assert links.find(f"{first.pk}-{signature}") == first
    for token in (f"{second.pk}-{signature}", f"{first.pk}-{signature[:-1]}", str(first.pk), "영수증", "9" * 30):
        assert links.find(token) is None
    answer = Client().post(links.path_of(first), {"purchase": second.purchases.get().pk, "note": "남의 것"})
    assert answer.status_code == 400
    assert not Note.objects.exists()


def test_the_link_is_in_no_log_table_or_export(browser, shop, owner, typed, ask, send, caplog):
    asked = ask(typed)
    signature = links.path_of(asked).strip("/").partition("-")[2]
    with caplog.at_level(logging.INFO, logger="bookkeeping"):
        send(asked, note="잃어버렸어요")
    assert "/send/<str:token>/" in caplog.text
    assert signature not in caplog.text
    browser.post(links.path_of(asked), {"purchase": asked.purchases.get().pk, "note": "또", "form_key": "k"})
    assert signature not in FormKey.objects.get().led_to
    with zipfile.ZipFile(io.BytesIO(b"".join(whole_shop.export(shop)))) as archive:
        assert "잃어버렸어요" in archive.read("tables/chasing.note.jsonl").decode()
        assert [name for name in archive.namelist() if signature.encode() in archive.read(name)] == []
    whole_shop.delete(shop, user=owner, typed_name=shop.name, password=PASSWORD)
    assert not EvidenceRequest.objects.exists()


def test_a_note_reaches_the_bookkeeper_as_text_and_once(browser, shop, typed, ask, send):
    asked = ask(typed)
    for note in ("<b>현금</b>", "<b>현금</b>"):
        assert send(asked, photos=0, note=note).status_code == 302
    assert Note.objects.count() == 1
    for path in (url("evidence_request", asked), reverse("lacking_evidence", args=[shop.pk]), links.path_of(asked)):
        assert "&lt;b&gt;현금&lt;/b&gt;" in browser.get(path).text


@pytest.mark.parametrize(
    ("photos", "note", "cause"),
    [
        (0, " ", "사진을 찍거나"),
        (1, "가" * 501, "500자까지"),
        (6, "", "5장까지"),
        ([picture(), b"not a picture"], "적어 둔 메모", "JPEG"),
    ],
    ids=["nothing", "long note", "many photos", "no picture"],
)
def test_bad_input_names_the_cause_and_keeps_the_note_in_its_field(shop, typed, ask, send, photos, note, cause):
    asked = ask(typed)
    page = send(asked, photos=photos, note=note)
    assert page.status_code == 400
    assert cause in page.text
    assert f'value="{note}"' in page.text
    assert not shop.receipts.exists()
    assert asked.purchases.get().answered_at is None


def test_photos_and_notes_are_capped_over_several_sendings(shop, typed, ask, send):
    asked = ask(typed)
    send(asked, photos=[picture()])
    assert send(asked, photos=services.MAX_PHOTOS - 1).status_code == 302
    assert send(asked, photos=[picture()]).status_code == 302
    assert send(asked).status_code == 400
    assert shop.receipts.count() == services.MAX_PHOTOS
    statuses = [send(asked, photos=0, note=f"메모 {number}").status_code for number in range(services.MAX_NOTES + 1)]
    assert statuses == [302] * services.MAX_NOTES + [400]
