"""Writes resolved users, posts and endorsements into a topic.

What the archive has is updated and the rest is created, which is twice as fast as merging. Nodes are found again by
internal id. That is safe while the caller holds the write lock, which every deletion needs too.

Two batches are under way at once, so that the server builds one while it commits the other. Creating takes next to no
locks before the commit. Updating does, so an update runs alone.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from viewpoints.store import removal
from viewpoints.store.batches import TRANSACTION_ROWS, exhaust, overlapped, pieces
from viewpoints.store.database import Database, Row

_NO_NODE = -1
_LANES = 2


class _Nodes:
    """For each staged user or post, its node, and whether it can have endorsements in the topic already."""

    def __init__(self, size: int) -> None:
        self.node = np.full(size, _NO_NODE, dtype=np.int64)
        self.untouched = np.zeros(size, dtype=bool)


class TopicWriter:
    """Each method yields the number of rows that it has finished, batch by batch."""

    def __init__(self, database: Database, topic: int, *, users: int, posts: int, empty: bool, alone: bool) -> None:
        """
        :param empty: The topic holds nothing yet.
        :param alone: No other topic can hold any of the users or posts.
        """
        self._database, self._topic = database, topic
        self._empty, self._all_new = empty, empty and alone
        self._users, self._posts = _Nodes(users), _Nodes(posts)
        self._lane, self._taking_lanes = threading.Semaphore(_LANES), threading.Lock()
        self.changed = False

    def users(self, batches: Iterable[pa.Table]) -> Iterator[int]:
        return _in_lanes(partial(self._store, "user", self._users), batches, TRANSACTION_ROWS)

    def posts(self, batches: Iterable[pa.Table]) -> Iterator[int]:
        def with_authors(batch: pa.Table) -> pa.Table:
            nodes = pa.array(self._users.node).take(batch["author"]).fill_null(_NO_NODE)
            return batch.drop_columns("author").append_column("author_node", nodes)

        return _in_lanes(partial(self._store, "post", self._posts), map(with_authors, batches), TRANSACTION_ROWS)

    def move(self, users: dict[str, str], posts: dict[str, str]) -> None:
        """Hand what the topic has on provisional users and posts to the ones that they turned out to be."""
        if not (users or posts):
            return
        self.changed = True
        exhaust(self._database, "load/move_endorsements", topic=self._topic, users=users, posts=posts)
        for old in pieces(list(users)):
            self._write("load/move_holds", users={key: users[key] for key in old})
        self._write("load/move_references", posts=posts)
        removal.remove_posts(self._database, self._topic, self._find("post", list(posts))["nodes"])
        removal.remove_users(self._database, self._topic, self._find("user", list(users))["nodes"])

    def endorsements(self, batches: Iterable[tuple[str, str | None, pa.Table]]) -> Iterator[int]:
        """Each batch has a kind and, if it has counts, the fingerprint of the file that they come from."""
        first_sources: dict[str, str] = {}
        for (kind, source), alike in groupby(batches, lambda item: item[:2]):
            # A second edge list may count the same pairs as the first.
            first = source is None or first_sources.setdefault(kind, source) == source
            store = partial(self._endorse, first=first, kind=kind, sources=source and [source])
            yield from _in_lanes(store, (batch for _, _, batch in alike), 2 * TRANSACTION_ROWS)

    def references(self, batches: Iterable[pa.Table]) -> Iterator[int]:
        for batch in batches:
            targets = self._posts.node[batch["post"].to_numpy()]
            self._write("load/merge_references", batch.select(["kind", "source"]).append_column("post", [targets]))
            yield batch.num_rows

    def _endorse(self, batch: pa.Table, first: bool, **alike: Any) -> int:
        users, posts = batch["user"].to_numpy(), batch["post"].to_numpy()
        nodes = {"user": self._users.node[users], "post": self._posts.node[posts]}
        rows = pa.table(nodes | {"time": batch["time"], "count": whole_if_possible(batch["count"])})
        new = first & (self._empty | self._users.untouched[users] | self._posts.untouched[posts])
        if len(doubtful := np.flatnonzero(~new)):
            new[doubtful] = True
            new[doubtful[self._update("endorsements", rows.take(doubtful), **alike)["rows"]]] = False
        if new.any():
            self._create("endorsements", rows.filter(new), **alike)
        return len(rows)

    def _store(self, what: str, nodes: _Nodes, batch: pa.Table) -> int:
        numbers, moved = batch[what].to_numpy(), batch["moved"].to_numpy()
        rows = batch.drop_columns([what, "moved"])
        new = np.ones(len(numbers), dtype=bool)
        if not self._all_new and (found := self._find(what, batch["key"].to_pylist()))["rows"]:
            new[found["rows"]] = False
            nodes.node[numbers[found["rows"]]] = found["nodes"]
            self._update(f"{what}s", rows.take(found["rows"]), node=found["nodes"])
        if new.any():
            nodes.node[numbers[new]] = self._create(f"{what}s", rows.filter(new))["nodes"]
        nodes.untouched[numbers] = new & ~moved
        return len(numbers)

    def _find(self, what: str, keys: list[str]) -> Row:
        return self._database.read(f"load/find_{what}s", key=keys)[0]

    def _create(self, what: str, rows: pa.Table, **parameters: Any) -> Row:
        with self._lane:
            return self._write(f"load/create_{what}", rows, **parameters)

    def _update(self, what: str, rows: pa.Table, **parameters: Any) -> Row:
        with self._taking_lanes, self._lane, self._lane:
            return self._write(f"load/update_{what}", rows, **parameters)

    def _write(self, query: str, rows: pa.Table | None = None, **parameters: Any) -> Row:
        if rows is not None:
            # An index past the end of a list is null in Cypher, so a column of nulls need not travel.
            parameters |= {name: _values(rows[name]) for name in rows.column_names}
        outcome = next(iter(self._database.write(query, topic=self._topic, **parameters)), {})
        if outcome.get("added") or outcome.get("changed"):
            self.changed = True
        return outcome


def _in_lanes(store: Callable[[pa.Table], int], batches: Iterable[pa.Table], size: int) -> Iterator[int]:
    small = (batch.slice(start, size) for batch in batches for start in range(0, len(batch), size))
    return overlapped(store, small, _LANES)


def _values(column: pa.ChunkedArray) -> list[Any]:
    return [] if column.null_count == len(column) else list(column.to_pylist())


def whole_if_possible(counts: pa.ChunkedArray) -> pa.ChunkedArray:
    whole = pc.all(pc.and_(pc.equal(counts, pc.floor(counts)), pc.less(counts, 2.0**53))).as_py()
    return counts.cast(pa.int64()) if whole else counts
