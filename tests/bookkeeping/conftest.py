"""Every test has the same two shops. OCR is replaced by documents; tests/integration runs the real thing."""

import io
import itertools
from unittest.mock import Mock

import pytest
from django.core.cache import cache
from django.test import Client
from django.utils import translation

from bookkeeping.celery import app
from bookkeeping.ledger.models import Basis
from bookkeeping.ledger.services import post_entry
from bookkeeping.receipts import intake, queue, reading
from bookkeeping.shops import services
from bookkeeping.shops.models import Role, User
from tests.bookkeeping.factories import PASSWORD, extraction_of, picture, values_of


@pytest.fixture(autouse=True)
def sent(monkeypatch, settings, tmp_path):
    """The broker's send_task."""
    settings.MEDIA_ROOT, settings.PREVIEW_DIR = tmp_path / "files", tmp_path / "previews"
    cache.clear()
    monkeypatch.setattr(app, "send_task", Mock())
    with translation.override("en"):
        yield app.send_task


@pytest.fixture
def owner(db):
    return User.objects.create_user("owner@example.com", PASSWORD)


@pytest.fixture
def shop(owner):
    return services.create_shop(name="한결식당", owner=owner, business_number="1234567891")


@pytest.fixture
def outsider(db):
    user = User.objects.create_user("outsider@example.com", PASSWORD)
    services.create_shop(name="건너편 국수", owner=user)
    return user


@pytest.fixture
def member(shop):
    def add(role):
        user = User.objects.create_user(f"{Role(role)}2@example.com", PASSWORD)
        shop.memberships.create(user=user, role=role)
        return user

    return add


@pytest.fixture
def browser_of(settings):
    def sign_in(user):
        client = Client()
        client.force_login(user)
        client.cookies[settings.LANGUAGE_COOKIE_NAME] = "en"
        return client

    return sign_in


@pytest.fixture
def browser(browser_of, owner, shop):
    return browser_of(owner)


@pytest.fixture
def post(shop, owner):
    """An entry made by hand: see values_of."""
    return lambda **changes: post_entry(shop, values_of(**changes), user=owner, basis=Basis.PERSON)


@pytest.fixture
def upload(shop, owner):
    return intake.start_upload(shop, user=owner)


@pytest.fixture
def queued(upload, owner):
    """Takes in a file: by default a picture unlike any other."""
    numbers = itertools.count()

    def take_in(data=None, name="영수증.jpg"):
        incoming = intake.inspect(name, io.BytesIO(data or picture(next(numbers))))
        return intake.receive(upload, incoming, user=owner).receipt

    return take_in


@pytest.fixture
def read(queued):
    """A receipt after reading: a clean 8,700-won purchase, unless told otherwise."""

    def read_as(receipt=None, **changes):
        receipt = receipt or queued()
        reading.record(queue.claim(receipt.pk), extraction_of(pages=receipt.pages, **changes))
        receipt.refresh_from_db()
        return receipt

    return read_as
