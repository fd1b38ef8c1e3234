from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError


def _or_locally(name: str) -> Any:
    def method(self: RedisCache, *args: Any, **options: Any) -> Any:
        try:
            return getattr(RedisCache, name)(self, *args, **options)
        except RedisError:
            return getattr(LocMemCache("while Redis is away", {}), name)(*args, **options)

    return method


class ForgivingRedisCache(RedisCache):
    """While Redis is away each process counts by itself, so uploads and signing in go on, still limited."""

    add, get, set, touch, delete, incr, has_key, get_many, set_many, delete_many = map(
        _or_locally, ["add", "get", "set", "touch", "delete", "incr", "has_key", "get_many", "set_many", "delete_many"]
    )
