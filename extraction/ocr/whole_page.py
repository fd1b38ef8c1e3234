"""Read all of a page. An engine reads it one way up; what that leaves is read again, or noted as unread."""

from collections.abc import Iterable

from PIL import Image

from extraction.ocr.types import Area, Inset, OcrEngine, OcrPage, TextLine

_MOST_TURNS = 3  # after the first reading, a page has three more ways up
_FAIR = 0.8  # a line's confidence
_EDGE = 0.015  # of the width: print any nearer to the frame goes on beyond it
_A_SHORT_RECEIPT = 10  # lines

# In characters.
_A_WORD = 3
_A_FEW_WORDS = 40
_A_CAPTION = 150
_BETTER = 2  # times as many as at first


def read_whole(engine: OcrEngine, image: Image.Image) -> OcrPage:
    """The engine's page, with its ``insets``, ``unread`` and ``is_blurred`` filled in."""
    from extraction.ocr.ink import Ink  # here, so that a web process never loads OpenCV for it

    page = _with_insets(engine, image, engine.read(image), _MOST_TURNS)
    ink = Ink(_upright(image, page), page.lines)
    legible = _legible_chars(page.lines)
    is_caption = legible < _A_CAPTION and ink.is_document() and ink.is_blurred()  # of a blurred picture
    if (legible < _A_FEW_WORDS or is_caption) and not page.insets:
        unread = () if ink.is_blank() else (Area(0, 0, page.width, page.height),)
        return page.model_copy(update={"unread": unread, "is_blurred": ink.is_blurred()})
    known = [inset.area for inset in page.insets]
    for area in [*ink.other_sheets(), *_beside_the_print(page)]:
        if not any(area.holds(other.middle) or other.holds(area.middle) for other in known):
            known.append(area)
    return page.model_copy(update={"unread": tuple(known[len(page.insets) :])})


def _with_insets(engine: OcrEngine, image: Image.Image, page: OcrPage, turns: int) -> OcrPage:
    """Each garbled area is cut out and read as a page of its own, for which the engine finds the way up."""
    if not (turns and _legible_chars(page.lines)):
        return page
    for area in page.garbled:
        cutting = _upright(image, page).crop(area)
        again = engine.read(cutting)
        within = [line for line in page.lines if area.holds(line.middle)]
        if _legible_chars(again.lines) < max(_A_FEW_WORDS, _BETTER * _legible_chars(within)):
            continue
        if again.rotation == 0 and not _is_beside(area, page):
            continue  # a faded stretch of the same paper
        inset = Inset(area=area, page=_with_insets(engine, cutting, again, turns - 1))
        page = page.model_copy(
            update={
                "lines": _without_scraps(page, inset),
                "insets": (*page.insets, inset),
                "garbled": tuple(other for other in page.garbled if other != area),
            }
        )
    return page


def _upright(image: Image.Image, page: OcrPage) -> Image.Image:
    return image.rotate(page.rotation, expand=True) if page.rotation else image


def _without_scraps(page: OcrPage, inset: Inset) -> tuple[TextLine, ...]:
    """The page's lines, less those that are the inset's. Its margin may take in some of the page's own amounts."""
    places = {line: [inset.place(corner) for corner in line.corners] for line in inset.page.lines}
    its_print = Area.spanning([corner for line, corners in places.items() if line.is_legible for corner in corners])
    own_print = Area.around([line for line in page.lines if line.is_legible and not inset.area.holds(line.middle)])

    def is_own(line: TextLine) -> bool:
        if not inset.area.holds(line.middle):
            return True
        rivals = (rival for rival, corners in places.items() if Area.spanning(corners).holds(line.middle))
        if its_print.holds(line.middle) or any(rival.confidence > line.confidence for rival in rivals):
            return False
        return own_print.holds(line.middle) or line.confidence > _FAIR

    return tuple(filter(is_own, page.lines))


def _is_beside(area: Area, page: OcrPage) -> bool:
    """Not above or below the legible print, where it could be more of the same paper."""
    legible = Area.around([line for line in page.lines if line.is_legible and not area.holds(line.middle)])
    return not (legible.left < area.middle[0] < legible.right or area.left < legible.middle[0] < area.right)


def _beside_the_print(page: OcrPage) -> list[Area]:
    """On a white table or a scanner no sheet stands out, but its illegible lines do, if they are whole and many."""
    found = []
    for area in page.garbled:
        lines = [line for line in page.lines if area.holds(line.middle) and len(line.chars) > _A_WORD]
        extent = Area.around(lines)
        is_whole = extent.left > _EDGE * page.width and extent.right < (1 - _EDGE) * page.width
        if len(lines) >= _A_SHORT_RECEIPT and is_whole and _is_beside(area, page):
            found.append(area)
    return found


def _legible_chars(lines: Iterable[TextLine]) -> int:
    return sum(len(line.chars) for line in lines if line.is_legible)
