"""A worker's job: read one receipt, and record what came of it. No transaction spans the reading itself."""

import logging
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool

from django.conf import settings
from django.db import transaction

from bookkeeping.common.lost_files import LostFileError
from bookkeeping.common.outages import is_outage
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.receipts import pieces, posting, quarantine, queue, second_reading
from bookkeeping.receipts.models import FILE_LOST, Receipt
from extraction import pipeline
from extraction.errors import BadFileError, EngineUnavailableError
from extraction.model_reader.asking import wait_before_next_round
from extraction.schema import foreign_of

logger = logging.getLogger(__name__)


def read_all_due(stopping: Callable[[], bool] = lambda: False) -> None:
    while not stopping() and (receipt_id := queue.next_due()):
        read(receipt_id)


def read(receipt_id: int) -> None:
    held = queue.claim(receipt_id)
    if held is None:
        return

    def show_progress(step: str) -> None:
        held.row().update(step=step)

    try:
        with queue.lease_kept(held):
            receipt = Receipt.objects.get(pk=receipt_id)
            result = _extract(receipt, show_progress)
            if (wait := wait_before_next_round(result.consultation, receipt.model_waits + 1)) is None:
                record(held, result)
                facts = {"receipt": receipt_id, "shop": receipt.shop_id, "decision": result.decision}
                logger.info("A receipt was read.", extra=facts | {"seconds": result.seconds})
            else:
                queue.wait_for_model(held, wait)
    except BadFileError as error:
        queue.fail(held.row(), error.code, error.message)
    except LostFileError:
        queue.fail(held.row(), FILE_LOST)
    except EngineUnavailableError as error:
        logger.error("%s", error)
        queue.fail(held.row(), "engine_unavailable", str(error))
    except BrokenProcessPool:
        logger.error("Receipt %s crashed its reader on try %s.", receipt_id, held.tries)
        queue.try_later(held, "", "interrupted")
    except Exception as error:
        logger.exception("Reading receipt %s failed on try %s.", receipt_id, held.tries)
        if is_outage(error):
            queue.wait_out_outage(held)
        else:
            queue.try_later(held, type(error).__name__)


def _extract(receipt: Receipt, on_step: Callable[[str], None]) -> pipeline.Extraction:
    def extract(data: bytes) -> pipeline.Extraction:
        if receipt.was_interrupted:
            return quarantine.extract(data, engine=settings.OCR_ENGINE, seconds=queue.LONGEST_READING_SECONDS)
        return pipeline.extract(data, engine=settings.OCR_ENGINE, on_step=on_step)

    data = receipt.read_bytes()
    if receipt.is_joined and (photos := pieces.photos_of(receipt)):
        first = pieces.read_joined(photos, engine=settings.OCR_ENGINE, extract=extract)
    else:
        first = extract(data)
    # A model's tokens are not spent on a piece that is already part of another receipt.
    return first if receipt.closed_as else second_reading.with_model(receipt, first, data)


@transaction.atomic
def record(held: queue.Claim, extraction: pipeline.Extraction) -> None:
    """The reading, the status and the entry are written together, or not at all."""
    if shop_id := held.row().values_list("shop_id", flat=True).first():
        lock_shop(shop_id)
    receipt = held.row().select_for_update().first()
    if receipt is None:
        return
    made = extraction.model_dump(mode="json")
    # A paper in another currency is kept in version 4, whatever was asked for: no other can hold its amount.
    document = made["reading"]["receipt"] if foreign_of(extraction.reading.receipt) else made["document"]
    receipt.reading = receipt.readings.create(
        engine=extraction.engine,
        reader=extraction.reader,
        schema_version=document["schema_version"],
        decision=extraction.decision,
        document=document,
        findings=made["findings"],
        details=made["reading"],
        rotations=[page.rotation for page in extraction.pages],
        seconds=extraction.seconds,
        ocr_pages=made["pages"],
    )
    posting.settle(receipt, extraction.reading.receipt, extraction.findings)
