"""A large first load through Neo4j's offline importer, which is faster than transactions.

It builds a new store beside the archive's own and then swaps them, so an interrupted import changes nothing.
"""

import os
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from viewpoints.store import jars, java, memory, topics
from viewpoints.store.database import Database
from viewpoints.store.home import Home, Run
from viewpoints.store.import_files import ImportWriter
from viewpoints.store.launch import bring_up

WORTH_A_RESTART = 900_000
"""Users, posts and endorsements together."""

_FLUSHERS = ("PageCacheFlush", "neo4j.FileIO")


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
