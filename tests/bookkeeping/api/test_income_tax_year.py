"""A whole year, posted as a program would, with nothing entered about the owner or her assets."""

from datetime import date

from bookkeeping.shops import profile


def test_a_restaurants_year_comes_to_the_won(api, shop):
    profile.update_profile(shop, trade="restaurant", has_employees=True)
    profile.set_taxpayer(shop, taxpayer="general", starts_on=date(2026, 1, 1))

    def post(kind, day, total_krw, **others):
        body = {"kind": kind, "purchased_on": day, "total_krw": total_krw} | others
        answer = api.post("/api/v1/entries", body, content_type="application/json")
        assert answer.status_code == 201, answer.text

    invoice = {"evidence": "tax_invoice"}
    for month in range(1, 13):
        day = f"2026-{month:02}-15"
        post("sale", day, 11_000_000, channel="card")
        post(
            "purchase",
            day,
            1_090_000,
            merchant="새벽청과",
            account="goods",
            evidence="exempt_invoice",
            tax_free_krw=1_090_000,
            exempt_is_food=True,
        )
        post("purchase", day, 1_650_000, merchant="한결빌딩", account="rent", vat_krw=150_000, **invoice)
        post("purchase", day, 2_000_000, merchant="주방 직원", account="wages")
    post("purchase", "2026-04-20", 6_600_000, merchant="주방나라", account="equipment", vat_krw=600_000, **invoice)
    post("purchase", "2026-05-20", 880_000, merchant="저울상회", account="equipment", vat_krw=80_000, **invoice)
    post("purchase", "2026-06-20", 120_000, merchant="바다횟집", account="entertainment", evidence="plain")
    post("purchase", "2026-07-20", 1_500_000, merchant="동네설비", account="repairs", evidence="plain")
    post("purchase", "2026-08-20", 500_000, merchant="옷가게", account="private", evidence="card_slip")

    revenue = 120_000_000 + 1_716_000
    expenses = 13_080_000 - 1_080_000 + 18_000_000 + 24_000_000 + 2_029_500 + 800_000 + 1_500_000
    base = revenue - expenses - 1_500_000
    assert api.get("/api/v1/income-tax/2026").json() == {
        "revenue_krw": revenue,
        "expenses_krw": expenses,
        "income_krw": revenue - expenses,
        "tax_base_krw": base,
        "income_tax_krw": base * 24 // 100 - 5_760_000 - 70_000 + 30_000,
    }
