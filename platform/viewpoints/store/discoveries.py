"""Discoveries in the graph: their viewpoints, who holds them, and what describes them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from viewpoints.errors import NotFoundError
from viewpoints.store import removal, topics
from viewpoints.store.batches import TRANSACTION_ROWS, pieces
from viewpoints.store.database import Database, Row


def complete(database: Database, topic: int) -> list[Row]:
    """A topic's finished discoveries, newest first, each with its ``viewpoints``."""
    return [row["discovery"] for row in database.read("discoveries/list", topic=topic)]


@contextmanager
def saving(database: Database, topic: int, properties: Row, viewpoints: list[Row]) -> Iterator[int]:
    """Start a discovery and give its id. It counts as complete when the block ends well."""
    with database.exclusive("discoveries"):
        topics.numbered(database, topic).check_complete()
        # Under the lock, an unfinished discovery can only be left over from an interrupted run.
        removal.delete_discoveries(database, database.read("discoveries/ids", topic=topic, unfinished=True)[0]["ids"])
        period = {end: properties[end] for end in ("since", "until")}
        created = database.write(
            "discoveries/create", topic=topic, properties=properties, viewpoints=viewpoints, **period
        )
        yield created[0]["id"]
        make_latest(database, created[0]["id"])


def make_latest(database: Database, discovery: int) -> None:
    database.write("discoveries/complete", discovery=discovery)


def add_holders(database: Database, discovery: int, number: int, keys: list[str], confidence: list[float]) -> None:
    for key, sure in zip(pieces(keys, TRANSACTION_ROWS), pieces(confidence, TRANSACTION_ROWS), strict=True):
        database.write("discoveries/add_holders", discovery=discovery, number=number, key=key, confidence=sure)


def add_prominent(database: Database, discovery: int, leaders: Sequence[Row], bridges: Sequence[Row]) -> None:
    database.write("discoveries/add_prominent", discovery=discovery, leaders=leaders, bridges=bridges)


def describe(database: Database, discovery: int, revision: int, tally: bytes, viewpoints: list[Row]) -> None:
    database.write("discoveries/describe", discovery=discovery, revision=revision, tally=tally, viewpoints=viewpoints)


def tally(database: Database, discovery: int) -> Row | None:
    """``data``, and the ``revision`` of the topic that it was counted on."""
    return next(iter(database.read("discoveries/tally", discovery=discovery)), None)


def holders(database: Database, discovery: int) -> dict[str, list[Any]]:
    """The columns ``key``, ``viewpoint`` and ``confidence``."""
    return database.read("discoveries/holders", discovery=discovery)[0]


def leaders(database: Database, discovery: int) -> list[Row]:
    return database.read("discoveries/leaders", discovery=discovery)


def bridges(database: Database, discovery: int) -> list[Row]:
    return database.read("discoveries/bridges", discovery=discovery)


def rename(database: Database, discovery: int, number: int, label: str) -> None:
    database.write("discoveries/rename", discovery=discovery, number=number, label=topics.check_name(label))


def delete(database: Database, discovery: int) -> None:
    with database.exclusive("discoveries"):
        removal.delete_discoveries(database, [discovery])


def one(database: Database, topic: int, discovery: int) -> Row:
    for row in complete(database, topic):
        if row["id"] == discovery:
            return row
    raise NotFoundError(f"This topic has no discovery {discovery}. List them with 'viewpoints discoveries TOPIC'.")
