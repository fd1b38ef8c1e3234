"""Ask the model about a receipt, if its shop has agreed and has tokens left."""

import logging

from django.db import transaction

from bookkeeping.llm import services as llm
from bookkeeping.receipts.models import ModelCall, Receipt
from extraction.findings import finding
from extraction.model_reader.consulting import consult
from extraction.pipeline import Extraction

logger = logging.getLogger(__name__)


def with_model(receipt: Receipt, first: Extraction, data: bytes) -> Extraction:
    reader = llm.current_reader()
    consent = reader and llm.consent_in_force(receipt.shop, reader)
    if not reader or not consent:
        return first
    try:
        result = consult(
            first, reader, image_of=data if consent.image else None, tokens_left=llm.tokens_left(receipt.shop)
        )
    except Exception as error:  # the built-in reading is sound, and must not be lost to a fault in the second
        logger.error("The second reading of receipt %s failed: %s.", receipt.pk, type(error).__name__)
        return first.model_copy(update={"findings": [*first.findings, finding("model_broken")]})
    if asked := result.consultation:
        # Kept apart from the reading: the tokens are spent even if that is never written.
        with transaction.atomic():
            llm.count_tokens(receipt.shop, asked.tokens)
            ModelCall.objects.create(
                receipt=receipt,
                model=f"{asked.vendor}/{asked.model}"[:200],
                schema_version=asked.schema_version,
                stage=asked.stage,
                tokens=asked.tokens,
                seconds=result.seconds["model"],
                details=asked.model_dump(mode="json"),
            )
    return result
