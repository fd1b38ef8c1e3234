"""One file that holds several receipts becomes one child receipt for each."""

import io
from collections.abc import Sequence
from pathlib import PurePath

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.receipts import intake, lifecycle, wording
from bookkeeping.receipts.models import Closed, Receipt
from bookkeeping.shops.models import User
from extraction import imaging
from extraction.errors import BadFileError
from extraction.geometry import Region

Parts = Sequence[Sequence[Region]]


def proposed_parts(receipt: Receipt) -> Parts:
    return receipt.reading.result.parts if receipt.reading else []


def left_and_right(at: float) -> Parts:
    return [[Region(page=0, right=at)], [Region(page=0, left=at)]]


def top_and_bottom(at: float) -> Parts:
    return [[Region(page=0, bottom=at)], [Region(page=0, top=at)]]


def by_page(pages: int, starts: Sequence[int]) -> Parts:
    """``starts`` holds the index of each page on which another receipt begins."""
    parts: list[list[Region]] = []
    for page in range(pages):
        if page == 0 or page in starts:
            parts.append([])
        parts[-1].append(Region(page=page))
    return parts


def split(receipt: Receipt, parts: Parts, *, user: User) -> list[Receipt]:
    if len(parts) < 2:
        raise RefusedError(_("A split needs at least two parts."))
    data = receipt.read_bytes()
    stem = PurePath(receipt.name).stem
    try:  # slow, so before the transaction
        cut = [imaging.cut_part(data, part, receipt.rotations) for part in parts]
    except BadFileError as error:
        raise RefusedError(wording.failure(error.code, error.message)) from error
    pieces = [intake.inspect(f"{stem} ({n})", io.BytesIO(piece)) for n, piece in enumerate(cut, 1)]
    with transaction.atomic():
        receipt = lifecycle.close(receipt, Closed.SPLIT)
        return [
            intake.receive(receipt.upload, piece, user=user, parent=receipt, is_sample=receipt.is_sample).receipt
            for piece in pieces
        ]


@transaction.atomic
def keep_whole(receipt: Receipt) -> None:
    """It goes on waiting: a file that looked like two is never posted unseen."""
    receipt = lifecycle.lock_waiting(receipt)
    receipt.findings = [each for each in receipt.findings if each.code != "several_purchases"]
    receipt.save()
