"""The API's rate limits."""

from bookkeeping.settings.base import env

# For each token. A 200-photo batch, with each photo polled every second, needs 200 uploads and 12,000 requests.
API_CALLS_PER_MINUTE: dict[str, int] = {
    "uploads": env.int("JANGBU_API_UPLOADS_PER_MINUTE", 600),
    "exports": env.int("JANGBU_API_EXPORTS_PER_MINUTE", 20),
    "requests": env.int("JANGBU_API_REQUESTS_PER_MINUTE", 15_000),
}
