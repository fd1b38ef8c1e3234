"""An e-mail or a web page goes the way of a photo, and is never shown as it came."""

import io

import pytest
from PIL import Image

from bookkeeping.receipts import reading
from bookkeeping.receipts.models import Receipt
from tests.bookkeeping.factories import DAY, url

PAGE = f"""<html><script>alert("run")</script><table>
<tr><td>상호<td>별무리상사 &lt;img src=x&gt;<tr><td>거래일시<td>{DAY} 10:01<tr><td>합계<td>33,000원</table>""".encode()
MAIL = b"From: shop@example.com\nContent-Type: text/html\n\n" + PAGE


@pytest.fixture(params=[PAGE, MAIL], ids=["html", "eml"])
def receipt(request, queued):
    receipt = queued(request.param, name="결제 내역")
    reading.read(receipt.pk)
    return Receipt.objects.get(pk=receipt.pk)


def test_it_is_read_and_posted(receipt):
    assert (receipt.entry.total_krw, receipt.entry.purchased_on) == (33_000, DAY)


def test_its_page_shows_a_picture_of_the_text_and_none_of_its_markup(browser, receipt):
    page = browser.get(url("receipt", receipt), follow=True).text
    assert "alert(" not in page
    assert "<img src=x>" not in page
    for address in (url("receipt_image", receipt, 0), url("receipt_thumbnail", receipt)):
        assert Image.open(io.BytesIO(browser.get(address).content)).format == "JPEG"


def test_the_original_is_only_a_download(browser, receipt):
    response = browser.get(url("receipt_original", receipt))
    assert response.content == receipt.read_bytes()
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"].startswith("attachment")
    assert response["Content-Disposition"].endswith(".html" if response.content == PAGE else ".eml")
