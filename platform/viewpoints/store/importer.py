"""A large first load through Neo4j's offline importer, which is several times faster than transactions.

It builds a new store beside the archive's own and then swaps them, so an interrupted import changes nothing.
"""

import io
import os
import shutil
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray
from pyarrow import csv

from viewpoints.store import jars, java, memory, topics
from viewpoints.store.batches import overlapped
from viewpoints.store.database import Database, Row
from viewpoints.store.home import Home, Run
from viewpoints.store.launch import bring_up
from viewpoints.store.writer import whole_if_possible

WORTH_A_RESTART = 900_000
"""Users, posts and endorsements together."""

_ARCHIVE_NODE, _TOPIC_NODE = 0, 1
_FLUSHERS = ("PageCacheFlush", "neo4j.FileIO")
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


@contextmanager
def importing(database: Database, topic: int, lock: ExitStack, **sizes: int) -> Iterator[ImportWriter | None]:
    """Stop the server and give a writer, or give None if the archive holds anything else or anyone else is using it.

    `lock` holds the write lock, before and after. In between, other processes wait for the server instead.
    """
    local = database.local
    # Only the main thread can know that no other is about to use the same connection.
    alone = threading.current_thread() is threading.main_thread()
    # The importer splits its arguments at these.
    nameable = local and not {",", "="} & set(str(local.folder))
    counters = alone and nameable and database.read("load/unused_archive")
    if not (local and counters) or database.read("load/other_indexes"):
        yield None
        return

    stored = database.read("topics/list", name=None, id=topic)[0]["topic"]

    def in_use(run: Run) -> bool:
        if run.clients() > _own_connections(run) or local.home.expects_visitor():
            return True
        lock.close()
        database.disconnect()
        return False

    with ExitStack() as steps:
        steps.enter_context(local.home.lock())
        if not local.home.stop(unless=in_use):
            steps.close()
            yield None
            return
        staged = Home(local.home.import_scratch)
        # This clears the scratch folder too.
        steps.callback(bring_up, local.home, database.progress)
        staged.create()
        writer = ImportWriter(staged.folder, topic, **sizes)
        yield writer
        kept = {name: value for name, value in stored.items() if value != [] and name != "users"}
        # Format 0 has the next connection make the constraints.
        writer.finish({"name": "viewpoints", "format": 0} | counters[0], kept)
        database.progress("Importing", 0, None)
        shutil.copytree(local.home.data, staged.data)
        _import(staged, writer.arguments())
        local.home.swap_data(staged.data)
    database.progress("Indexing", 0, None)
    lock.enter_context(database.exclusive())
    topics.update(database, topic, keywords=stored["keywords"], stop_words=stored["stop_words"])


def _own_connections(run: Run) -> int:
    return sum(socket.raddr[1:] == (run.port,) for socket in psutil.Process().net_connections("tcp"))


def _import(staged: Home, files: list[str]) -> None:
    installation, budget = jars.install(), memory.budget()
    java.configure(staged, installation, budget, port=0)
    options = [
        *("database", "import", "full", "neo4j", "--overwrite-destination", "--id-type=actual"),
        *("--array-delimiter=U+001F", f"--max-off-heap-memory={budget.page_cache}"),
        f"--report-file={staged.folder / 'report'}",
    ]
    with _flushers_yielding(files[0]):
        java.admin(staged, installation, budget, *options, *files, brief=False)


@contextmanager
def _flushers_yielding(marker: str) -> Iterator[None]:
    """The importer flushes its files in a loop with no pause, which takes a third of two cores from the import.

    No setting stops that, but on Linux a thread has a priority of its own. `marker` is on the importer's command line.
    """
    over = threading.Event()

    def lower_priorities() -> None:
        while sys.platform == "linux" and not over.wait(0.25):
            with suppress(psutil.Error, OSError):
                for child in psutil.Process().children():
                    for name in Path(f"/proc/{child.pid}/task").glob("*/comm") if marker in child.cmdline() else ():
                        if name.read_text().startswith(_FLUSHERS):
                            os.setpriority(os.PRIO_PROCESS, int(name.parent.name), 15)

    threading.Thread(target=lower_priorities, daemon=True).start()
    try:
        yield
    finally:
        over.set()
