def test_entries_are_filtered_by_amount(api, post):
    post(total_krw=5_000)
    middle = post(total_krw=15_000)
    post(total_krw=25_000)
    listed = api.read("entries", min_krw=10_000, max_krw=20_000).json()["items"]
    assert [entry["id"] for entry in listed] == [middle.pk]


def test_a_range_that_ends_below_its_start_is_refused(api):
    assert "below the smallest" in api.read("entries", min_krw=2, max_krw=1).text
