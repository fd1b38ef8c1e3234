import pytest
from django.test import Client

from bookkeeping.api import tokens
from tests.bookkeeping.factories import DAY, as_file


class Program(Client):
    """It has a token, and neither a session nor a CSRF cookie."""

    def __init__(self, secret):
        super().__init__(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})
        self.secret = secret

    def read(self, path, **query):
        return self.get(f"/api/v1/{path}", query)

    def upload(self, data, key=None):
        return self.post("/api/v1/receipts", {"file": as_file(data)}, headers={"Idempotency-Key": key} if key else {})

    def send(self, path, body, **options):
        return self.post(f"/api/v1/{path}", body, content_type="application/json", **options)

    def enter(self, key=None, **changes):
        """An 11,000-won purchase, unless told otherwise."""
        body = {"kind": "purchase", "purchased_on": DAY, "total_krw": 11_000} | changes
        return self.send("entries", body, headers={"Idempotency-Key": key} if key else {})

    def change(self, entry_id, /, **body):
        return self.patch(f"/api/v1/entries/{entry_id}", body, content_type="application/json")

    def void(self, entry_id, **body):
        return self.send(f"entries/{entry_id}/void", body)

    def restore(self, entry_id, **body):
        return self.send(f"entries/{entry_id}/restore", body)

    def import_file(self, data, **fields):
        return self.post("/api/v1/statements", {"file": as_file(data, "내역.csv"), **fields})

    def book(self):
        return self.post("/api/v1/statements/book")

    def summary(self, **days):
        return self.read("summary", **days).json()

    def confirm(self, receipt, changes=(), version="3", **body):
        """The document as it was read, with these changes."""
        document = self.read(f"receipts/{receipt.pk}", schema_version=version).json()["receipt"] or {}
        body = {"receipt": document | dict(changes), **body}
        return self.post(f"/api/v1/receipts/{receipt.pk}/confirm", body, content_type="application/json")


@pytest.fixture
def program_of():
    return lambda user, role=None: Program(tokens.create(user.memberships.get(), name="스캐너", role=role))


@pytest.fixture
def api(program_of, owner, shop):
    return program_of(owner)
