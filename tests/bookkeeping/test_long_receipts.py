"""Joining photos in the app. The reader is real; each picture stands for the rows of an invented paper."""

import io
import itertools
import zipfile
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from bookkeeping.backups import whole_shop
from bookkeeping.backups.stored_files import stored_files
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods
from bookkeeping.receipts import intake, join_offers, lifecycle, long_receipts, posting, reading, splitting
from bookkeeping.receipts.models import Closed, Receipt, Status
from bookkeeping.reconciliation import entries
from bookkeeping.reports.exports.bundle import bundle
from bookkeeping.reports.exports.rows import Books
from bookkeeping.statements import importing
from extraction import imaging, pipeline
from tests.bookkeeping.factories import DAY, OLD_DAY, PASSWORD, as_file, codes, picture, url, values_of
from tests.bookkeeping.review.owner import book_and_answer
from tests.extraction.long_paper import items, photo, rows_of, total_of

ITEMS = items()
TOTAL = total_of(ITEMS)
ROWS = rows_of(ITEMS, day=DAY)
TOP, MIDDLE, FOOT = photo(ROWS, 0, 12), photo(ROWS, 8, 20), photo(ROWS, 16)
# With a discount, the upper part ends in a subtotal. With clean paper below, that posts by itself.
DISCOUNTED = rows_of(ITEMS, day=DAY, discount=5_000)
UP_TO_SUBTOTAL, FROM_SUBTOTAL = photo(DISCOUNTED, 0, 24, paper_below=40), photo(DISCOUNTED, 19)


@pytest.fixture
def camera(monkeypatch):
    """``camera(page)`` is a new picture that the engine recognises as that page."""
    pages, widths = {}, itertools.count(60)

    def recognise(image, **options):
        take.recognised += 1
        return pages[image.width]

    def take(page):
        width = next(widths)
        pages[width] = page
        return picture(size=(width, 90))

    take.recognised = 0
    monkeypatch.setattr(pipeline, "get_engine", lambda name: SimpleNamespace(read=recognise))
    return take


@pytest.fixture
def uploaded(camera, queued):
    def take_in_and_read(*pages):
        return read_all(*[queued(camera(page)) for page in pages])

    return take_in_and_read


@pytest.fixture
def join(owner):
    def join_and_read(*receipts):
        seen = [long_receipts.entry_stamp(each.entry) for each in receipts if each.entry]
        return read_all(long_receipts.join(receipts, user=owner, seen_entries=seen))[0]

    return join_and_read


@pytest.fixture
def send(browser, shop):
    def send_file(data, client=browser, **fields):
        address = reverse("upload", args=[shop.pk])
        answer = client.post(address, {"file": as_file(data), **fields}, headers={"Accept": "application/json"})
        return answer.json()["files"][0]

    return send_file


def fresh(receipt):
    return Receipt.objects.get(pk=receipt.pk)


def read_all(*receipts):
    reading.read_all_due()
    return [fresh(each) for each in receipts]


def booked(shop):
    return sorted(shop.entries.live().values_list("total_krw", flat=True))


def edit(entry, user, **changes):
    return entries.edit(entry, entry.values.but(**changes), user=user, seen_revision=entry.revision)


def book_card_row(shop, owner, amount):
    text = f"이용일자,이용가맹점,이용금액,승인번호\n{DAY},새들녘 식자재,{amount},30417788"
    statement = importing.receive(shop, "카드.csv", io.BytesIO(text.encode()), user=owner)
    importing.accept(statement, user=owner)
    book_and_answer(shop, [shop.statement_rows.get().pk], owner)
    assert shop.statement_rows.get().entry.total_krw == amount


def test_joined_photos_post_once_and_are_not_recognised_again(uploaded, join, shop, camera):
    pieces = uploaded(FOOT, TOP, MIDDLE)
    joined = join(*pieces)
    assert booked(shop) == [TOTAL]
    assert len(joined.entry.lines) == len(ITEMS)
    assert {fresh(each).closed_as for each in pieces} == {Closed.JOINED}
    assert not shop.receipts.waiting().exists()
    assert camera.recognised == 3


def test_the_page_shows_the_photos_from_the_top_with_each_box_on_its_own(uploaded, join, browser):
    foot, top, middle = uploaded(FOOT, TOP, MIDDLE)
    response = browser.get(join(foot, top, middle).get_absolute_url(), follow=True)
    pages = response.context["pages"]
    assert [page.index for page in pages] == [1, 2, 0]
    assert "purchased_on" in {mark.field for mark in pages[0].marks}
    assert "total_krw" in {mark.field for mark in pages[2].marks}
    assert all(browser.get(page.url).status_code == 200 for page in pages)
    for piece in (foot, top, middle):
        assert f'href="{piece.get_absolute_url()}"' in response.text
        assert "See the joined receipt" in browser.get(piece.get_absolute_url()).text
        assert browser.get(url("receipt_original", piece)).content == piece.read_bytes()


def test_an_unproved_join_waits_until_a_person_says_that_it_is_right(uploaded, join, shop, owner):
    joined = join(*uploaded(TOP, FOOT))
    assert "join_unproved" in codes(joined)
    with pytest.raises(posting.UnansweredError):
        posting.confirm(joined, values_of(total_krw=TOTAL), user=owner, needs_paper_answers=True)
    assert booked(shop) == []


def test_undoing_a_join_voids_its_entry_and_the_photos_can_be_joined_again(uploaded, join, shop, browser):
    pieces = uploaded(TOP, MIDDLE, FOOT)
    joined = join(*pieces)
    browser.post(url("take_apart", joined))
    assert booked(shop) == []
    assert set(shop.receipts.waiting()) == set(pieces)
    join(*map(fresh, pieces))
    assert booked(shop) == [TOTAL]


def test_a_receipt_that_was_taken_apart_cannot_count_again(uploaded, join, owner):
    top, middle, foot = uploaded(TOP, MIDDLE, FOOT)
    waiting = join(top, foot)
    long_receipts.take_apart(waiting, user=owner)
    posted = join(*map(fresh, (top, middle, foot)))
    long_receipts.take_apart(posted, user=owner)
    with pytest.raises(RefusedError, match="taken apart"):
        lifecycle.reopen(waiting)
    with pytest.raises(RefusedError, match="taken apart"):
        entries.restore(posted.entry, user=owner)
    with pytest.raises(RefusedError, match="already been dealt with"):
        long_receipts.take_apart(posted, user=owner)


def test_a_piece_that_had_posted_gives_way_and_comes_back_with_the_undo(uploaded, join, shop, owner):
    top, foot = uploaded(UP_TO_SUBTOTAL, FROM_SUBTOTAL)
    assert booked(shop) == [TOTAL]
    joined = join(top, foot)
    assert booked(shop) == [TOTAL - 5_000]
    with pytest.raises(RefusedError, match="Undo the join first"):
        entries.restore(top.entry, user=owner)
    with pytest.raises(RefusedError, match="Undo the join first"):
        lifecycle.reopen(foot)

    long_receipts.take_apart(joined, user=owner)
    assert list(shop.entries.live()) == [top.entry]
    assert fresh(top).closed_as == ""


def test_two_receipts_joined_by_mistake_both_come_back(uploaded, join, shop, owner):
    other = items(price_of_first=2_150)
    joined = join(*uploaded(photo(ROWS), photo(rows_of(other, day=DAY - timedelta(7), approval="5521"))))
    assert "join_unproved" in codes(joined)
    long_receipts.take_apart(joined, user=owner)
    assert booked(shop) == [TOTAL, total_of(other)]


def test_an_entry_typed_meanwhile_is_not_doubled_by_the_undo(uploaded, join, shop, owner):
    top, foot = uploaded(UP_TO_SUBTOTAL, FROM_SUBTOTAL)
    joined = join(top, foot)
    entries.record(shop, top.entry.values, user=owner)
    assert long_receipts.take_apart(joined, user=owner) == [top.entry]
    assert booked(shop) == [TOTAL]
    assert set(shop.receipts.waiting()) == {top, foot}


def test_a_subtotal_does_not_come_back_beside_an_entry_that_its_card_row_keeps(uploaded, join, shop, owner):
    top, foot = uploaded(UP_TO_SUBTOTAL, FROM_SUBTOTAL)
    edit(top.entry, owner, memo="김장")
    joined = join(fresh(top), foot)
    book_card_row(shop, owner, TOTAL - 5_000)
    long_receipts.take_apart(joined, user=owner)
    assert booked(shop) == [TOTAL - 5_000]
    assert set(shop.receipts.waiting()) == {top, foot}
    assert join(fresh(top), fresh(foot)).entry.memo == "김장"
    assert booked(shop) == [TOTAL - 5_000]


def test_an_unproved_join_is_undone_or_continued_from_its_question(uploaded, join, browser):
    page = browser.get(join(*uploaded(TOP, FOOT)).get_absolute_url()).text
    question = page.partition('data-question="join_unproved"')[2].partition("</section>")[0]
    assert 'data-submits="take-apart"' in question
    assert "data-continues" in question
    assert 'id="take-apart"' in page


def test_setting_a_join_aside_says_that_an_entry_went_with_it(uploaded, join, browser):
    joined = join(*uploaded(UP_TO_SUBTOTAL, photo(rows_of(items(price_of_first=2_150), day=DAY - timedelta(7)), 0, 12)))
    assert "had an entry before the join" in browser.post(url("discard", joined), follow=True).text


def test_a_part_that_took_over_an_entry_is_recognised_for_a_join(uploaded, join, shop, owner, camera, monkeypatch):
    top, foot = uploaded(UP_TO_SUBTOTAL, FROM_SUBTOTAL)
    cuts = [camera(UP_TO_SUBTOTAL), camera(photo(ROWS, 0, 3))]
    monkeypatch.setattr(imaging, "cut_part", lambda *arguments: cuts.pop(0))
    part, _rest = splitting.split(top, splitting.top_and_bottom(0.99), user=owner)
    assert part.entry.total_krw == TOTAL
    join(part, foot)
    assert booked(shop) == [TOTAL - 5_000]


def test_a_voided_purchase_stays_void_when_it_is_taken_apart(uploaded, join, shop, owner):
    joined = join(*uploaded(UP_TO_SUBTOTAL, FROM_SUBTOTAL))
    entries.void(joined.entry, user=owner)
    long_receipts.take_apart(joined, user=owner)
    assert booked(shop) == []


def test_the_account_and_memo_that_a_person_gave_go_to_the_joined_entry(uploaded, join, owner):
    top, foot = uploaded(UP_TO_SUBTOTAL, FROM_SUBTOTAL)
    edit(top.entry, owner, account="private", memo="집 김장")
    entry = join(fresh(top), foot).entry
    assert entry.account == "private"
    assert entry.memo == "집 김장"


def test_they_also_go_to_a_new_photo_of_the_whole_receipt(uploaded, join, send, camera, shop, owner):
    top, other = uploaded(UP_TO_SUBTOTAL, photo(rows_of(items(price_of_first=2_150), day=DAY - timedelta(7)), 0, 12))
    edit(top.entry, owner, account="private")
    send(camera(photo(DISCOUNTED)), replaces=join(fresh(top), other).pk)
    reading.read_all_due()
    assert shop.entries.live().get().account == "private"


def test_an_entry_that_was_divided_between_accounts_is_asked_about(uploaded, join, owner):
    top, foot = uploaded(UP_TO_SUBTOTAL, FROM_SUBTOTAL)
    first, *rest = top.entry.values.lines
    edit(top.entry, owner, lines=[first.model_copy(update={"account": "private"}), *rest])
    assert codes(join(fresh(top), foot)) == ["was_divided"]


def test_a_card_rows_entry_stays_through_the_join_and_its_undo(uploaded, join, shop, owner):
    book_card_row(shop, owner, TOTAL)
    entry = shop.entries.get()
    top, foot = uploaded(photo(ROWS, 0, 16), photo([*ROWS, f"거래일시: {DAY} 09:12:40"], 11))
    assert foot.entry == entry
    joined = join(top, foot)
    assert codes(joined) == []
    assert list(shop.entries.live()) == [joined.entry] == [entry]
    long_receipts.take_apart(joined, user=owner)
    assert list(shop.entries.live()) == [entry]


def test_a_piece_in_a_closed_period_stops_the_join(uploaded, join, shop, owner):
    top, foot = uploaded(UP_TO_SUBTOTAL, FROM_SUBTOTAL)
    periods.close(shop, DAY, DAY, user=owner)
    with pytest.raises(RefusedError, match="closed"):
        join(top, foot)
    assert booked(shop) == [TOTAL]
    assert set(shop.receipts.filter(closed_as="")) == {top, foot}


def test_a_closed_period_stops_the_undo(uploaded, join, shop, owner):
    joined = join(*uploaded(TOP, MIDDLE, FOOT))
    periods.close(shop, DAY, DAY, user=owner)
    with pytest.raises(RefusedError, match="closed"):
        long_receipts.take_apart(joined, user=owner)
    assert joined.pieces.count() == 3


@pytest.mark.parametrize("what", ["confirmed", "edited", "set aside", "joined"])
def test_what_someone_else_has_just_done_stops_the_join(uploaded, join, shop, owner, what):
    top, foot, other = uploaded(UP_TO_SUBTOTAL, FROM_SUBTOTAL, MIDDLE)
    seen = [long_receipts.entry_stamp(top.entry)]
    match what:
        case "confirmed":
            posting.confirm(foot, values_of(total_krw=1_000), user=owner)
        case "edited":
            edit(fresh(top).entry, owner, memo="확인함")
        case "set aside":
            lifecycle.close(foot, Closed.DISCARDED)
        case "joined":
            join(foot, other)
    before = booked(shop)
    with pytest.raises(RefusedError, match=r"meanwhile|dealt with"):
        long_receipts.join([top, foot], user=owner, seen_entries=seen)
    assert booked(shop) == before
    assert fresh(top).closed_as == ""


def test_too_few_and_too_many_photos_are_refused(queued, owner):
    receipts = [queued() for _ in range(11)]
    with pytest.raises(RefusedError, match="at least two"):
        long_receipts.join([receipts[0], receipts[0]], user=owner)
    with pytest.raises(RefusedError, match="up to 10"):
        long_receipts.join(receipts, user=owner)


def test_photos_that_continue_one_another_before_any_is_read_make_one_entry(send, camera, shop):
    first = send(camera(photo(DISCOUNTED, 0, 12)))
    send(camera(photo(DISCOUNTED, 8, 24)), continues=first["receipt"])
    foot = camera(FROM_SUBTOTAL)
    last = send(foot, continues=first["receipt"])
    assert send(foot, continues=first["receipt"]) == last  # sent again, as after a lost answer
    reading.read_all_due()
    assert [entry.total_krw for entry in shop.entries.all()] == [TOTAL - 5_000]
    assert shop.receipts.get(closed_as="").pk == last["receipt"]


def test_undoing_goes_back_by_one_photo(send, camera, shop, owner):
    first = send(camera(TOP))
    second = send(camera(MIDDLE), continues=first["receipt"])
    third = send(camera(FOOT), continues=first["receipt"])
    long_receipts.take_apart(shop.receipts.get(pk=third["receipt"]), user=owner)
    reading.read_all_due()
    assert booked(shop) == []
    assert shop.receipts.waiting().count() == 2
    assert shop.receipts.get(pk=second["receipt"]).status == Status.RETAKE


def test_an_employee_continues_their_own_photo_but_not_past_the_owners_edit(
    send, camera, shop, owner, member, browser_of
):
    employee = browser_of(member("employee"))
    first = send(camera(UP_TO_SUBTOTAL), employee)
    reading.read_all_due()
    send(camera(FROM_SUBTOTAL), employee, continues=first["receipt"])
    reading.read_all_due()
    assert booked(shop) == [TOTAL - 5_000]

    entry = edit(shop.entries.live().get(), owner, memo="확인함")
    assert send(camera(MIDDLE), employee, continues=first["receipt"])["result"] == "apart"
    employee.post(url("take_apart", entry.postings.get().receipt), {"seen_entry": long_receipts.entry_stamp(entry)})
    assert list(shop.entries.live()) == [entry]


@pytest.mark.parametrize("purpose", ["replaces", "continues"])
def test_a_photo_that_comes_too_late_for_its_receipt_is_kept(uploaded, send, camera, shop, purpose):
    (top,) = uploaded(TOP)
    lifecycle.close(top, Closed.DISCARDED)
    taken = send(camera(FOOT), **{purpose: top.pk})
    assert taken["result"] == "apart"
    assert "kept as a receipt of its own" in taken["message"]
    assert shop.receipts.get(closed_as="").pk == taken["receipt"]


def test_another_shops_receipt_cannot_be_named(uploaded, camera, outsider, browser_of):
    top, foot = uploaded(TOP, FOOT)
    client, own = browser_of(outsider), outsider.memberships.get().shop_id
    assert client.post(reverse("join_photos", args=[own]), {"receipt": [top.pk, foot.pk]}).status_code == 404
    client.post(reverse("upload", args=[own]), {"file": as_file(camera(MIDDLE)), "continues": top.pk})
    client.post(reverse("upload", args=[own]), {"file": as_file(camera(MIDDLE)), "replaces": foot.pk})
    assert not Receipt.objects.exclude(closed_as="").exists()


def offered(shop):
    return join_offers.offers(shop.receipts.all())


@pytest.mark.parametrize("pages", [(FOOT, TOP, MIDDLE), (TOP, FOOT), (UP_TO_SUBTOTAL, FROM_SUBTOTAL)])
def test_a_top_and_a_foot_in_one_upload_are_offered_without_the_others(uploaded, shop, pages):
    uploaded(photo(rows_of(ITEMS[:3], day=DAY - timedelta(9), approval="5521")))
    pieces = uploaded(*pages)
    assert offered(shop) == [pieces]


def test_whole_receipts_a_lone_top_and_a_lone_foot_are_not_offered(uploaded, shop, camera, owner):
    uploaded(photo(ROWS), photo(rows_of(ITEMS, day=DAY - timedelta(9), approval="5521")))
    for page in (TOP, FOOT):
        incoming = intake.inspect("따로.jpg", io.BytesIO(camera(page)))
        intake.receive(intake.start_upload(shop, user=owner), incoming, user=owner)
    reading.read_all_due()
    assert offered(shop) == []


def test_the_inbox_offers_the_join_until_it_is_made(uploaded, browser, shop):
    pieces = uploaded(TOP, MIDDLE, FOOT)
    inbox, choose = (reverse(name, args=[shop.pk]) for name in ("inbox", "join_photos"))
    assert "Are these 3 photos of one long receipt?" in browser.get(inbox).text
    assert browser.get(choose).text.count('type="checkbox"') == 3
    browser.post(choose, {"receipt": [each.pk for each in pieces]})
    reading.read_all_due()
    assert booked(shop) == [TOTAL]
    assert "one long receipt?" not in browser.get(inbox).text


def test_each_waiting_photo_offers_the_join_on_its_own_page(uploaded, browser):
    (other,) = uploaded(photo(rows_of(ITEMS[:3], day=OLD_DAY, approval="5521")))
    for piece in uploaded(TOP, MIDDLE, FOOT):
        assert "Are these 3 photos of one long receipt?" in browser.get(piece.get_absolute_url()).text
    assert "one long receipt?" not in browser.get(other.get_absolute_url()).text


def files_in(chunks, folder):
    archive = zipfile.ZipFile(io.BytesIO(b"".join(chunks)))
    return {archive.read(name) for name in archive.namelist() if name.startswith(folder)}


def test_backups_downloads_and_deletion_cover_every_piece(uploaded, join, shop, owner):
    top, middle, foot = uploaded(TOP, MIDDLE, FOOT)
    join(join(top, middle), foot)
    originals = {each.read_bytes() for each in (top, middle, foot)}
    assert files_in(bundle(Books(shop, DAY, DAY)), "photos/") == originals
    assert files_in(whole_shop.export(shop), "receipts/") > originals
    names = [each.name for each in stored_files(shop=shop)]
    assert {each.file.name for each in (top, middle, foot)} < set(names)

    whole_shop.delete(shop, user=owner, typed_name=shop.name, password=PASSWORD)
    assert not Receipt.objects.exists()
    assert not any(map(default_storage.exists, names))
