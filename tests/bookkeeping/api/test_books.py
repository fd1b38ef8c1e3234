from datetime import timedelta

from tests.bookkeeping.factories import DAY


def ids(response):
    return [each["id"] for each in response.json()["items"]]


def test_entries_are_filtered_and_paged(api, post):
    old, fuel = post(purchased_on=DAY - timedelta(days=40)), post(merchant="바른주유소", account="vehicle")
    newest = post(total_krw=500)
    assert ids(api.read("entries")) == [newest.pk, fuel.pk, old.pk]
    assert ids(api.read("entries", account="vehicle")) == ids(api.read("entries", q="주유")) == [fuel.pk]
    assert ids(api.read("entries", end=DAY - timedelta(days=1))) == [old.pk]
    page = api.read("entries", limit=1, offset=1)
    assert (ids(page), page.json()["count"]) == ([fuel.pk], 3)


def test_another_shops_entries_do_not_exist(program_of, outsider, post):
    entry, other = post(), program_of(outsider)
    assert (ids(other.read("entries")), other.read(f"entries/{entry.pk}").status_code) == ([], 404)


def test_an_export_holds_the_days_asked_for(api, post):
    post()
    assert "새벽상회" in api.read("exports/csv", start=DAY, end=DAY).getvalue().decode()
    assert api.read("exports/csv", start="2025-12-31", end="2026-01-01").status_code == 422
    assert api.read("exports/pdf", start=DAY, end=DAY).status_code == 404
