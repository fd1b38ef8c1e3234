"""The one shape of every refusal."""

import logging
from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db import OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from ninja import errors
from pydantic import BaseModel, Field

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.outages import is_outage
from extraction.errors import BadFileError

logger = logging.getLogger(__name__)


class Detail(BaseModel):
    code: str
    field: str | None
    message: str
    answer: str | None = Field(
        default=None, description="For a question: what to list in `answered` to accept it. Null if nothing does."
    )
    entry_id: int | None = Field(default=None, description="The entry that a question is about.")
    candidate_ids: list[int] = Field(default=[], description="The entries that an invoice may cover.")
    suggested_ids: list[int] = Field(default=[], description="Those of them that it probably covers.")


class Error(BaseModel):
    code: str
    message: str
    details: list[Detail]


class ApiError(Exception):
    def __init__(
        self,
        status: int,
        code: str,
        message: str,
        details: Iterable[Detail] = (),
        retry_after: int | None = None,
        location: str = "",
    ) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after
        self.location = location
        self.body = Error(code=code, message=message, details=list(details))

    def response(self) -> HttpResponse:
        response = JsonResponse(self.body.model_dump(), status=self.status, json_dumps_params={"ensure_ascii": False})
        if self.retry_after:
            response["Retry-After"] = self.retry_after
        if self.location:
            response["Location"] = self.location
        if self.status == HTTPStatus.UNAUTHORIZED:
            response["WWW-Authenticate"] = "Bearer"
        return response


def invalid(*problems: tuple[str | None, str]) -> ApiError:
    """Each problem is a field and a message."""
    details = [Detail(code="invalid", field=field, message=message) for field, message in problems]
    return ApiError(422, "invalid", "The request has invalid values.", details)


def documented(*statuses: int) -> dict[int, Any]:
    """The refusals of a route for its OpenAPI entry: these, and those that any route can give."""
    return dict.fromkeys(sorted({401, 403, 422, 429, 503, *statuses}), Error)


def respond(request: HttpRequest, error: Any) -> HttpResponse:
    return _as_api_error(error).response()


def _as_api_error(error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case errors.AuthenticationError():
            return ApiError(401, "unauthorized", "Send a valid token as `Authorization: Bearer TOKEN`.")
        case Http404():
            return ApiError(404, "not_found", "There is nothing at this address.")
        case errors.ValidationError():
            return invalid(*((_field(each["loc"]), each["msg"]) for each in error.errors))
        case RefusedError(__cause__=BadFileError(code=code)):
            return ApiError(413 if code == "too_large" else 422, code, str(error))
        case RefusedError():
            return ApiError(409, "refused", str(error))
        case RequestDataTooBig() | errors.HttpError(__cause__=RequestDataTooBig()):
            return ApiError(413, "too_large", "The body is over the limit of 2.5 MB.")
        case errors.HttpError() | MultiPartParserError() | SuspiciousOperation():
            return ApiError(400, "malformed", "The body could not be parsed.")
        case _ if isinstance(error, OperationalError | OSError) or is_outage(error):
            logger.error("A request met a database or storage fault.", exc_info=error)
            return ApiError(503, "unavailable", "The database or storage is away. Send this again.", retry_after=5)
    logger.error("A request failed.", exc_info=error)
    return ApiError(500, "server_error", "Something went wrong on the server.")


def _field(location: tuple[str | int, ...]) -> str | None:
    """Without the request's part, such as ``query``, and the name of the argument that takes a body."""
    return ".".join(map(str, location[2 if location[0] == "body" else 1 :])) or None
