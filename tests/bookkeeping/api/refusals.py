"""What a program reads from a refusal."""


def refusal(response):
    return response.status_code, response.json().get("code")


def asked(response):
    assert refusal(response) == (409, "unanswered"), response.json()
    return [each["code"] for each in response.json()["details"]]


def answers(response):
    return [each["answer"] for each in response.json()["details"]]


def invalid_fields(response):
    assert refusal(response) == (422, "invalid"), response.json()
    return [each["field"] for each in response.json()["details"]]
