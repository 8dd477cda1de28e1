"""Many rows to and from the server, in pieces that keep both ends busy and small."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from viewpoints.store.database import Database

ROWS = 10_000
TRANSACTION_ROWS = 2_500
"""Neo4j writes a row faster in a transaction of this size than in one four times as large."""

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def overlapped(work: Callable[[Item], Outcome], items: Iterable[Item], threads: int = 1) -> Iterator[Outcome]:
    """Like `map`, but the next item is prepared while the server works on this one."""
    pool = ThreadPoolExecutor(threads)
    running: deque[Future[Outcome]] = deque()
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > threads + 1:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def pieces(items: Sequence[Item], size: int = ROWS) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def repeat(database: Database, query: str, **parameters: Any) -> Iterator[int]:
    """Run a query that handles at most ``$limit`` things and returns how many are ``done``, until none is left."""
    while done := database.write(query, limit=5 * ROWS, **parameters)[0]["done"]:
        yield done


def exhaust(database: Database, query: str, **parameters: Any) -> int:
    return sum(repeat(database, query, **parameters))
