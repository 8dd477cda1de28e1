"""Deleting, in small transactions and in an order that can be interrupted and run again.

The caller holds the write lock.
"""

from collections.abc import Sequence

from viewpoints.progress import Progress, silent
from viewpoints.store import topics
from viewpoints.store.batches import TRANSACTION_ROWS, exhaust, pieces
from viewpoints.store.database import Database, Row
from viewpoints.store.topics import TopicInfo


def delete_topic(database: Database, topic: TopicInfo, progress: Progress = silent) -> None:
    empty_topic(database, topic, progress)
    database.write("delete/topic", topic=topic.id)


def empty_topic(database: Database, topic: TopicInfo, progress: Progress = silent) -> None:
    """Remove all but the topic's name and description. It is left marked as being deleted."""
    marks = topics.marks({topics.DELETION: "its deletion"})
    topics.update(database, topic.id, unfinished=marks, revision=topic.revision + 1, first=None, last=None)
    database.write("delete/results", topic=topic.id)
    with database.exclusive("discoveries"):
        delete_discoveries(database, database.read("discoveries/ids", topic=topic.id, unfinished=False)[0]["ids"])
    remove_posts(database, topic.id, database.read("graph/post_nodes", topic=topic.id)[0]["nodes"], progress)
    remove_users(database, topic.id, database.read("graph/user_nodes", topic=topic.id)[0]["nodes"])


def remove_posts(database: Database, topic: int, nodes: Sequence[int], progress: Progress = silent) -> None:
    done = 0
    for posts in pieces(nodes, TRANSACTION_ROWS):
        exhaust(database, "delete/endorsements", topic=topic, posts=posts)
        database.write("delete/posts", topic=topic, posts=posts)
        done += len(posts)
        progress("Deleting posts", done, len(nodes))


def remove_users(database: Database, topic: int, nodes: Sequence[int]) -> None:
    for users in pieces(nodes, TRANSACTION_ROWS):
        database.write("delete/users", topic=topic, users=users)


def delete_discoveries(database: Database, discoveries: list[int]) -> None:
    if discoveries:
        exhaust(database, "delete/holds", discoveries=discoveries)
        database.write("delete/discoveries", discoveries=discoveries)


def find_users(database: Database, name: str) -> list[Row]:
    return database.read("delete/find_user", name=name, handle=name.removeprefix("@").lower())


def forget(database: Database, users: list[Row]) -> None:
    """Remove users, their posts, and everything counted from them."""
    keys = [user["key"] for user in users]
    affected = [topics.named(database, name) for name in sorted({name for user in users for name in user["topics"]})]
    marks = topics.marks({f"forget {' '.join(keys)}": "the removal of a user"})
    for topic in affected:
        topics.update(database, topic.id, unfinished=sorted({*topic.unfinished, *marks}))
        database.write("delete/results", topic=topic.id)
    exhaust(database, "delete/user_endorsements", keys=keys)
    database.write("delete/user_posts", keys=keys)
    for topic in affected:
        topics.recount(database, topic.id)
    database.write("delete/user", keys=keys, marks=marks)
