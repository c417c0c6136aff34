"""Caches that hold whole sentences, so that a server can empty them when an upload is dropped."""

from threading import Lock
from typing import Protocol
from weakref import WeakSet


class Cache(Protocol):
    def cache_clear(self) -> None: ...


_lock = Lock()
_caches: WeakSet[Cache] = WeakSet()


def register(cache: Cache) -> None:
    with _lock:
        _caches.add(cache)


def forget() -> None:
    with _lock:
        caches = list(_caches)
    for cache in caches:
        cache.cache_clear()
