"""The API's rate limits."""
