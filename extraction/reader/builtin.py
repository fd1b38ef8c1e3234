"""The reader that needs no model."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import partial

from extraction.ocr.types import OcrPage
from extraction.reader.purchase import read_purchase
from extraction.reader.separation import regions_of, separate
from extraction.reading import Reading


class BuiltinReader:
    name = "builtin"

    def read(self, pages: Sequence[OcrPage], today: date) -> Reading:
        """The first purchase in the file; ``parts`` tells if there are more."""
        purchases = separate(pages, partial(read_purchase, today=today))
        if len(purchases) == 1:
            return purchases[0].reading
        sharing = Counter(index for purchase in purchases for index in {row.page_index for row in purchase.rows})
        alone = {index for index, count in sharing.items() if count == 1}
        first = next((each for each in purchases if each.stands_alone), purchases[0])
        return first.reading.model_copy(
            update={
                "parts": [regions_of(purchase, alone) for purchase in purchases],
                "rows": [row.text for purchase in purchases for row in purchase.rows],
            }
        )
