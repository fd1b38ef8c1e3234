from bookkeeping.receipts import reading
from tests.bookkeeping.test_electronic_receipts import MAIL


def test_an_e_mail_is_uploaded_and_read_like_a_photo(api):
    receipt_id = api.upload(MAIL).json()["id"]
    reading.read(receipt_id)
    state = api.read(f"receipts/{receipt_id}").json()
    assert (state["status"], state["receipt"]["total_krw"]) == ("posted", 33_000)
