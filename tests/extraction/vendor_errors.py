"""Errors in the shapes that each vendor sends."""

import json

from tests.extraction.vendors import Reply

TOO_LARGE = {
    "anthropic": "The compiled grammar is too large, which would cause performance issues.",
    "gemini": "The specified schema produces a constraint that has too many states for serving.",
    "openai": "Invalid schema.",
    "openai-compatible": "Failed to initialize samplers: failed to parse grammar",
}


def failing(status, body):
    return Reply(status=status, wire=json.dumps(body).encode())


def gemini_quota(period, delay="36s"):
    violation = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"}
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [violation]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]
    message = "You exceeded your current quota, please check your plan and billing details."
    return {"error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "message": message, "details": details}}


def openai_error(code, message="No.", kind=None):
    return {"error": {"message": message, "type": kind or code, "param": None, "code": code}}


def anthropic_error(kind, message="No.", **more):
    return {"type": "error", "error": {"type": kind, "message": message, **more}}


SPEND_LIMIT = {"error_code": "enforced_spend_limit_reached"}
OUT_OF_QUOTA = [
    ("openai", failing(429, openai_error("insufficient_quota"))),
    ("openai", failing(429, openai_error("project_spend_limit_exceeded"))),
    ("openai-compatible", failing(402, {"error": {"code": 402, "message": "Insufficient credits"}})),
    ("anthropic", failing(400, anthropic_error("invalid_request_error", "Your credit balance is too low."))),
    ("anthropic", failing(429, anthropic_error("rate_limit_error", details=SPEND_LIMIT))),
    ("gemini", failing(429, gemini_quota("Day"))),
    ("gemini", failing(429, {"error": {"code": 429, "message": "Your prepayment credits are depleted."}})),
]
# With the seconds that the body asks for.
RATE_LIMITED = [
    ("gemini", failing(429, gemini_quota("Minute", "17s")), 17),
    ("openai-compatible", failing(429, [gemini_quota("Minute", "2.5s")]), 2.5),
    ("openai", failing(429, openai_error("rate_limit_exceeded", "Please try again in 0m12.5s.")), 12.5),
]
