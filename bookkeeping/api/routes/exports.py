from datetime import date
from typing import Annotated

from django.http import Http404, StreamingHttpResponse
from ninja import Router
from pydantic import WithJsonSchema

from bookkeeping.api.access import ApiRequest, Bearer
from bookkeeping.api.errors import documented, invalid
from bookkeeping.reports.exports.rows import Books
from bookkeeping.reports.exports.views import EXPORTS, MEDIA_TYPES, download

router = Router(tags=["exports"], auth=Bearer("read_books", counts_as="exports"))

_FILE = {"description": "The file", "content": {media_type: {} for media_type in MEDIA_TYPES.values()}}


@router.get("/exports/{kind}", response=documented(404), openapi_extra={"responses": {200: _FILE}})
def export_books(
    request: ApiRequest,
    kind: Annotated[str, WithJsonSchema({"type": "string", "enum": list(EXPORTS)})],
    start: date,
    end: date,
) -> StreamingHttpResponse:
    """A file of the exports page, for any days within one year. Both days are included."""
    if kind not in EXPORTS:
        raise Http404
    if start > end or start.year != end.year:
        raise invalid(("end", "The last day must follow the first, in the same year."))
    export = EXPORTS[kind]
    books = Books(request.auth.shop, start, end)
    return download(export.write(books), f"{export.name} {start}~{end}", export.extension)
