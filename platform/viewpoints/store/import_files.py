"""A topic as the CSV files that Neo4j's offline importer reads."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray
from pyarrow import csv

from viewpoints.store.batches import overlapped
from viewpoints.store.database import Row
from viewpoints.store.writer import whole_if_possible

_ARCHIVE_NODE, _TOPIC_NODE = 0, 1
_SEPARATOR = "\x1f"
_TYPES = {pa.int64(): "long", pa.float64(): "double", pa.bool_(): "boolean"}
_LINK = ["ref", "terms", "forms", "language", "time", "has_url", "partial"]


class ImportWriter:
    """Takes the batches of a `TopicWriter` for an empty topic, and writes them as the importer's files.

    Nodes get their internal ids here, so that the importer need not look up the ends of each relationship.
    """

    changed = True

    def __init__(self, folder: Path, topic: int, *, users: int, posts: int) -> None:
        self._folder, self._topic = folder, topic
        self._users, self._posts = np.zeros(users, np.int64), np.zeros(posts, np.int64)
        self._next_node = max(_ARCHIVE_NODE, _TOPIC_NODE) + 1
        self._multiline: set[str] = set()
        self._counts = {"posts": 0, "endorsements": 0}
        self._files: dict[tuple[str, ...], Path] = {}

    def users(self, batches: Iterable[pa.Table]) -> Iterator[int]:
        for batch in batches:
            self._nodes("User", self._number(self._users, batch["user"]), batch.select(["key", "id", "handle"]))
            active = batch.filter(batch["active"])
            self._links("ACTIVE_IN", self._users[active["user"]], _TOPIC_NODE, active.select(["handles"]))
            yield len(batch)

    def posts(self, batches: Iterable[pa.Table]) -> Iterator[int]:
        def write(batch: pa.Table) -> int:
            properties = batch.select(["key", "id", "text", "time", "opening", "stand_in"])
            self._nodes("Post", self._number(self._posts, batch["post"]), properties)
            signed, linked = batch.filter(batch["author"].is_valid()), batch.filter(batch["in_topic"])
            self._links("POSTED", self._users[signed["author"]], self._posts[signed["post"]])
            self._links("IN_TOPIC", self._posts[linked["post"]], _TOPIC_NODE, linked.select(_LINK))
            self._counts["posts"] += linked["stand_in"].null_count
            return len(batch)

        return overlapped(write, batches)

    def move(self, users: dict[str, str], posts: dict[str, str]) -> None:
        """An empty topic has nothing to move."""

    def endorsements(self, batches: Iterable[tuple[str, str | None, pa.Table]]) -> Iterator[int]:
        for kind, source, batch in batches:
            same = {"topic": self._topic, "kind": kind} | ({"sources": [source]} if source else {})
            properties = {name: pa.repeat(value, len(batch)) for name, value in same.items()}
            properties |= {"time": batch["time"], "count": whole_if_possible(batch["count"])}
            self._links("ENDORSED", self._users[batch["user"]], self._posts[batch["post"]], pa.table(properties))
            self._counts["endorsements"] += len(batch)
            yield len(batch)

    def references(self, batches: Iterable[pa.Table]) -> Iterator[int]:
        for batch in batches:
            for kind, name in (("quote", "QUOTES"), ("reply", "REPLIES_TO")):
                chosen = batch.filter(pc.equal(batch["kind"], kind))
                self._links(name, self._posts[chosen["source_post"]], self._posts[chosen["post"]])
            yield len(batch)

    def finish(self, archive: Row, topic: Row) -> None:
        self._nodes("Archive", [_ARCHIVE_NODE], pa.Table.from_pylist([archive]))
        self._nodes("Topic", [_TOPIC_NODE], pa.Table.from_pylist([topic | self._counts]))

    def arguments(self) -> list[str]:
        files = [f"{header[0]}={path}" for header, path in self._files.items()]
        # A file with line breaks inside its cells is parsed by one thread only.
        multiline = ["--multiline-fields-format=v2", f"--multiline-fields={','.join(self._multiline)}"]
        return files + multiline if self._multiline else files

    def _number(self, nodes: NDArray[np.int64], staged: pa.ChunkedArray) -> NDArray[np.int64]:
        new = nodes[staged] = np.arange(self._next_node, self._next_node + len(staged), dtype=np.int64)
        self._next_node += len(staged)
        return new

    def _nodes(self, label: str, nodes: ArrayLike, properties: pa.Table) -> None:
        self._append(f"--nodes={label}", {":ID": nodes} | _typed(properties))

    def _links(self, name: str, start: NDArray[np.int64], end: ArrayLike, properties: pa.Table | None = None) -> None:
        ends = {":START_ID": start, ":END_ID": np.full(len(start), end)}
        self._append(f"--relationships={name}", ends | (_typed(properties) if properties else {}))

    def _append(self, argument: str, columns: dict[str, Any]) -> None:
        rows, header = pa.table(columns), (argument, *columns)
        if not rows:
            return
        new = header not in self._files
        path = self._files.setdefault(header, self._folder / f"{len(self._files)}.csv")
        written = io.BytesIO()
        csv.write_csv(rows, written, csv.WriteOptions(include_header=new))
        lines = written.getvalue()
        if lines.count(b"\n") > len(rows) + new or b"\r" in lines:
            self._multiline.add(str(path))
        with path.open("ab") as file:
            file.write(lines)


def _typed(properties: pa.Table) -> dict[str, Any]:
    """Columns under the importer's "name:type" headers."""
    columns = {}
    for name, column in zip(properties.column_names, properties.columns, strict=True):
        if column.null_count == len(column):
            continue
        if name == "time":
            columns["time:datetime"] = _shortest_spelling(column)
        elif pa.types.is_list(column.type):
            columns[f"{name}:string[]"] = pc.binary_join(column, _SEPARATOR)
        else:
            columns[f"{name}:{_TYPES.get(column.type, 'string')}"] = column
    return columns


def _shortest_spelling(times: pa.ChunkedArray) -> pa.ChunkedArray:
    """As 20240506T00:04:45Z. The importer reads each time with a pattern that tries this form first."""
    written = pc.binary_join_element_wise(times.cast(pa.timestamp("ms")).cast(pa.string()), "Z", "")
    for long, short in ((" ", "T"), ("-", ""), (".000Z", "Z")):
        written = pc.replace_substring(written, long, short)
    return written
