from django.http import HttpRequest

from bookkeeping.llm import services


def has_model(request: HttpRequest) -> dict[str, object]:
    return {"has_model": services.has_model}
