"""Each form takes effect once. Two submissions at the same moment are in test_races.py."""

import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.conf import settings
from django.contrib.messages import get_messages
from django.db import OperationalError, connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from bookkeeping.api.models import Token
from bookkeeping.backups import whole_shop
from bookkeeping.common import typed
from bookkeeping.form_keys import services
from bookkeeping.form_keys.models import FormKey
from bookkeeping.ledger import periods
from bookkeeping.processes import sweeper
from bookkeeping.sales import services as sales
from tests.bookkeeping.factories import DAY, as_file, picture

SALE = {"day": DAY.isoformat(), "card": "330,000", "insists": "on", "form_key": "one"}
# Sent before signing in, or harmless to repeat, or sent many times by a script.
WITHOUT_KEY = {
    "account/login.html",
    "allauth/elements/form.html",
    "base.html",
    "parts/language.html",
    "receipts/inbox.html",
}


@pytest.fixture
def sell(browser, shop):
    return lambda headers=None, **changes: browser.post(
        reverse("day_sales", args=[shop.pk]), SALE | changes, headers=headers
    )


def last_notice(response):
    return str(list(get_messages(response.wsgi_request))[-1])


def test_every_showing_of_a_form_has_a_fresh_key(browser, shop):
    pages = [browser.get(reverse("day_sales", args=[shop.pk])).text for _ in range(2)]
    first, second = (re.search(r'name="form_key" value="(\w+)"', page)[1] for page in pages)
    assert first != second


def test_two_taps_on_a_second_days_sale_post_it_once(sell, shop):
    sell(form_key="the morning's")
    sell()
    sell()
    assert shop.entries.count() == 2


def test_a_repeat_leads_where_the_first_led_and_says_so(sell):
    first, repeat = sell(), sell()
    assert repeat.url == first.url
    assert "only once" in last_notice(repeat)


def test_a_repeat_by_htmx_is_redirected_in_the_browser(sell):
    first, repeat = sell(), sell(headers={"HX-Request": "true"})
    assert repeat["HX-Redirect"] == first.url


def test_a_used_key_with_other_data_saves_nothing_and_says_so(sell, shop):
    sell()
    changed = sell(card="440,000", headers={"Referer": "http://testserver/the-form/"})
    assert shop.entries.get().total_krw == 330_000
    assert "nothing was saved this time" in last_notice(changed)
    assert changed.url == "http://testserver/the-form/"


def test_a_used_key_with_another_file_saves_nothing_and_says_so(browser, shop):
    for number in (1, 2):
        data = {"file": as_file(picture(number)), "form_key": "one"}
        response = browser.post(reverse("upload", args=[shop.pk]), data)
    assert shop.receipts.get().file.read() == picture(1)
    assert "nothing was saved this time" in last_notice(response)


def test_a_form_with_errors_does_not_use_up_its_key(sell, shop):
    sell(card="much")
    sell()
    assert shop.entries.count() == 1


def test_a_refusal_shown_by_a_redirect_does_not_use_up_its_key(browser, shop, post):
    entry = post()
    address = reverse("change_account", args=[shop.pk])
    refused = browser.post(address, {"account": "rent", "form_key": "one"})
    assert "Tick some entries" in last_notice(refused)
    browser.post(address, {"account": "rent", "entries": entry.pk, "form_key": "one"})
    assert shop.entries.get().account == "rent"


def test_an_older_error_message_does_not_make_a_success_look_refused(browser, sell, shop):
    browser.post(reverse("change_account", args=[shop.pk]))
    sell()
    sell()
    assert shop.entries.count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_refusal_shown_on_the_form_does_not_use_up_its_key(sell, shop, owner):
    period = periods.close(shop, DAY, DAY, user=owner)
    sell()
    periods.reopen(period, user=owner, reason="A sale was missing.")
    sell()
    assert shop.entries.count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_form_that_answers_with_a_page_takes_effect_once(browser, shop, owner):
    for _ in range(2):
        browser.post(reverse("api_tokens", args=[shop.pk]), {"name": "POS", "role": "owner", "form_key": "one"})
    assert Token.objects.count() == 1


def test_a_form_without_a_key_is_run_each_time(sell, shop):
    sell(form_key="")
    sell(form_key="")
    assert shop.entries.count() == 2


def test_a_key_is_one_persons(sell, shop, member, browser_of):
    sell()
    browser_of(member("owner")).post(reverse("day_sales", args=[shop.pk]), SALE)
    assert shop.entries.count() == 2


def test_a_request_that_fails_the_csrf_check_claims_no_key(shop, owner):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner)
    assert client.post(reverse("day_sales", args=[shop.pk]), SALE).status_code == 403
    assert not FormKey.objects.exists()


@pytest.mark.parametrize("crash", [RuntimeError, SystemExit])
def test_a_crash_after_the_effect_is_not_followed_by_a_second_effect(sell, shop, monkeypatch, crash):
    post_day_sales = sales.post_day_sales

    def post_and_crash(*args, **kwargs):
        post_day_sales(*args, **kwargs)
        raise crash

    monkeypatch.setattr(services, "WAIT_SECONDS", 0)
    with monkeypatch.context() as patch, pytest.raises(crash):
        patch.setattr(sales, "post_day_sales", post_and_crash)
        sell()
    repeat = sell()
    assert shop.entries.count() == 1
    assert "Check before you enter it again" in last_notice(repeat)


def test_an_outcome_that_cannot_be_recorded_is_still_shown(sell, monkeypatch):
    def fail(*args):
        raise OperationalError

    monkeypatch.setattr(services, "mark_done", fail)
    assert "Posted" in last_notice(sell())


@pytest.mark.django_db(transaction=True)
def test_no_transaction_spans_the_view(sell, monkeypatch):
    seen = []
    monkeypatch.setattr(sales, "post_day_sales", lambda *args, **kwargs: seen.append(connection.in_atomic_block) or [])
    sell()
    assert seen == [False]


def test_the_sweeper_removes_old_keys_only(sell, monkeypatch):
    sell(form_key="old")
    FormKey.objects.update(sent_at=timezone.now() - services.KEPT_FOR - timedelta(minutes=1))
    sell(form_key="new")
    newest = FormKey.objects.latest("pk")
    monkeypatch.setattr(sweeper.celery, "prune_broker", lambda: None)
    for duty in sweeper.duties():
        duty()
    assert list(FormKey.objects.all()) == [newest]


def test_keys_are_no_part_of_a_shops_export(sell, shop):
    sell()
    assert b"formkey" not in b"".join(whole_shop.export(shop))


def test_every_form_that_posts_has_a_key():
    folder = Path(settings.TEMPLATES[0]["DIRS"][0])
    lacking = {
        path.relative_to(folder).as_posix()
        for path in folder.rglob("*.html")
        for form in re.findall(r"<form\b.*?</form>", path.read_text(encoding="utf-8"), re.DOTALL)
        if re.search(r"""method=["']post""", form, re.IGNORECASE) and "{% form_key %}" not in form
    }
    assert lacking - WITHOUT_KEY == set()


def test_what_cannot_be_an_id_is_left_out():
    assert typed.ids(["7", "", "-1", "x", "²", "1.5", "9" * 19, "12"]) == [7, 12]
