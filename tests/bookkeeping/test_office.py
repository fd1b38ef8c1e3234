from datetime import date

import pytest
from django.urls import reverse

from bookkeeping.ledger import periods
from bookkeeping.office import client_list, clients
from bookkeeping.shops import profile
from bookkeeping.shops.models import Shop, User
from tests.bookkeeping.factories import OLD_DAY, PASSWORD, as_file
from tests.statement_files import as_text, as_xls, as_xlsx

HEADER = ["상호", "사업자 등록번호", "대표 이메일", "담당자 이메일", "업종", "과세유형"]
ROWS = [
    ["달토끼 분식", "123-45-67891", "Moon@Example.com", "keeper@example.com", "음식점업", "일반과세자"],
    ["=별빛, 문구", "", "", "", "무엇이든", "간이"],
]


@pytest.fixture
def office(db, browser_of):
    return browser_of(User.objects.create_superuser("office@example.com", PASSWORD))


def add(office, data):
    return office.post(reverse("add_shops"), {"file": as_file(data, "거래처.xls")})


@pytest.mark.parametrize("save", [as_xlsx, as_xls, lambda lines: as_text(lines, ";", "cp949")])
def test_a_list_reads_the_same_however_it_is_saved(save):
    read = client_list.read(save([["수임처 목록"], [], HEADER, ROWS[0], [], ROWS[1], ["---"], ["합 계", "2"]]))
    assert read == client_list.read(as_text([HEADER, *ROWS]))
    assert read[0] == client_list.Listed(
        "달토끼 분식", "1234567891", "moon@example.com", "keeper@example.com", "restaurant", "general"
    )


def test_a_list_makes_shops_and_members_once(office):
    page = add(office, as_text([HEADER, *ROWS]))
    members = Shop.objects.order_by("pk", "memberships").values_list("memberships__user__email", "memberships__role")
    assert list(members) == [
        ("moon@example.com", "owner"),
        ("keeper@example.com", "bookkeeper"),
        ("office@example.com", "owner"),
    ]
    assert (len(page.context["links"]), page.context["added"].without_profile) == (2, ["=별빛, 문구"])
    assert len(add(office, as_text([HEADER, *ROWS])).context["added"].known) == Shop.objects.count() == 2


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([HEADER, ROWS[0], ["틀린 번호", "123-45-67890"]], "Row 3, Business"),
        ([HEADER, ["", "", "a@example.com"]], "Row 2"),
        (
            [HEADER, ROWS[0], ROWS[1], ["다른 가게", "1234567891"]],
            "Rows 2 (달토끼 분식) and 4 (다른 가게) have the same business number",
        ),
        ([HEADER, ROWS[1], [*ROWS[1][:5], "일반"]], "Rows 2 and 3 have the same name"),
        ([["가", "나"], ["1", "2"]], "needs a column"),
        ([["상호", "업체명"], ["가", "나"]], "same meaning"),
        ([["상호"], *[[f"가게 {number}"] for number in range(2_001)]], "up to 2,000"),
    ],
)
def test_a_bad_list_adds_nothing_and_names_the_cause(office, lines, cause):
    assert cause in add(office, as_text(lines)).text
    assert not Shop.objects.exists()


def test_a_row_that_is_repeated_is_not_called_a_known_shop(office):
    added = add(office, as_text([HEADER, ROWS[0], ROWS[0]])).context["added"]
    assert len(added.shops) == 1
    assert added.repeated == ["달토끼 분식"]
    assert added.known == []


def test_a_number_that_another_shop_has_names_that_shop(office, shop):
    assert "달토끼 분식 was not added: 한결식당 already has" in add(office, as_text([HEADER, ROWS[0]])).text


def test_a_shop_with_another_bookkeeper_is_explained(office):
    assert "not in yours: 달토끼 분식\n" in add(office, as_text([HEADER, *ROWS])).text
    assert "with another bookkeeper" in office.get(reverse("clients")).text


def test_the_same_list_gives_links_again_to_those_with_no_password(office):
    add(office, as_text([HEADER, *ROWS]))
    keeper = User.objects.get(email="keeper@example.com")
    keeper.set_password(PASSWORD)
    keeper.save()
    links = add(office, as_text([HEADER, *ROWS])).context["links"]
    assert [person.email for person, _link in links] == ["moon@example.com"]


def test_only_staff_add_shops(browser):
    assert add(browser, as_text([HEADER, *ROWS])).status_code == 403


def test_the_table_shows_where_each_assigned_shop_stands(browser_of, member, shop, owner, outsider, read, post):
    keeper = member("bookkeeper")
    read(total_krw=1)
    profile.update_profile(shop, trade="retail", has_employees=False)
    profile.set_taxpayer(shop, taxpayer="general", starts_on=date(2020, 1, 1))
    post(kind="sale", purchased_on=date(2025, 1, 5), total_krw=110_000, vat_krw=10_000, evidence="plain")
    periods.close(shop, date(2020, 1, 1), date(2020, 6, 30), user=owner)
    [client] = [clients.client(each, date(2025, 4, 10)) for each in clients.shops_of(keeper)]
    assert (client.shop, client.receipts, client.closed_until) == (shop, 1, date(2020, 6, 30))
    assert client.missing_months == [date(2025, 2, 1), date(2025, 3, 1)]
    assert client.glance.sheet.result.payable_krw == 10_000
    page = browser_of(keeper).get(reverse("clients")).text
    assert shop.name in page and "건너편" not in page


def test_an_employee_gets_no_figures_from_the_table(browser_of, member):
    assert browser_of(member("employee")).get(reverse("clients")).context["clients"] == []


def test_a_bookkeeper_closes_a_period_and_switches_shop(browser_of, member, shop, outsider):
    keeper, other = member("bookkeeper"), outsider.memberships.get().shop
    other.memberships.create(user=keeper, role="bookkeeper")
    assert periods.close(shop, OLD_DAY, OLD_DAY, user=keeper)
    page = browser_of(keeper).get(reverse("inbox", args=[shop.pk])).text
    assert f'href="/shops/{other.pk}/' in page
