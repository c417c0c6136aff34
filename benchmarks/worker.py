"""Makes lists on request and times them, with whichever Tremula is on the path. See `engines`."""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any
from zlib import crc32

import tremula

try:
    from tremula.models.training import train_parser
except ImportError:  # The first release had no other recipe.
    train_parser = tremula.train


@cache
def _model(parser: str) -> Any:
    return train_parser(tremula.read(sys.argv[1]), parser=parser)


@cache
def _thread(work: str) -> ThreadPoolExecutor:
    """A thread has its own cache of noise, which other work must neither fill nor empty."""
    return ThreadPoolExecutor(1)


def _timed(parser: str, method: str, options: dict[str, Any], file: str) -> tuple[float, int]:
    """The CPU seconds, and a checksum of the trees."""
    make, sentences = getattr(_model(parser), method), tremula.read(file)
    start = time.thread_time()
    if method == "parse":
        trees = list(map(make, sentences))
    else:
        trees = [make(sentence, **options).mom() for sentence in sentences]
    return time.thread_time() - start, crc32(b"".join(tree.tobytes() for tree in trees))


if __name__ == "__main__":
    for line in sys.stdin:
        work, *request = json.loads(line)
        print(json.dumps(_thread(work).submit(_timed, *request).result()), flush=True)
