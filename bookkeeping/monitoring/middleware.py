from bookkeeping.common.middleware import Handler


def observed(get_response: Handler) -> Handler:
    return get_response
