"""Batches are written two at a time, and must give the graph that one batch gives."""

import re

import neo4j
import pandas as pd
import pytest

from stored import snapshot, table
from viewpoints.store import queries, writer
from viewpoints.synthetic import Debate


def test_many_small_batches_give_the_same_graph(archive, name, monkeypatch):
    rows = Debate(1500, seed=5, viral=0.3).frame()
    reposts = rows[rows.retweet_of_user.notna()]
    earlier = reposts[::3].assign(time=reposts.time[::3] - pd.Timedelta(hours=1))
    pairs = reposts[["user", "retweet_of_user"]].set_axis(["source", "target"], axis=1)
    edge_lists = pairs[:200].assign(weight=2), pairs[100:300].assign(weight=3)
    archive.load(f"{name}-whole", rows, earlier, *edge_lists)

    monkeypatch.setattr(writer, "TRANSACTION_ROWS", 25)
    archive.load(name, rows[:1000])
    archive.load(name, rows[500:], earlier, *edge_lists)
    assert snapshot(archive, name) == snapshot(archive, f"{name}-whole")


@pytest.mark.parametrize("query", ["load/create_users", "load/create_posts"])
def test_a_batch_commits_while_another_is_linking_to_the_topic(archive, name, query):
    archive.load(name, table((None, "ann", None, "hello", None)))
    text, driver = queries.text(query), archive.database.driver
    nothing = {parameter: [] for parameter in re.findall(r"\$(\w+)", text)} | {"topic": archive[name].id}
    with driver.session() as session, session.begin_transaction() as other:
        other.run("MATCH (topic:Topic {name: $name}) CREATE ()-[:ACTIVE_IN]->(topic)", name=name).consume()
        # The limit only ends a wait for the other's lock, which would otherwise be for ever.
        assert driver.execute_query(neo4j.Query(text, timeout=30), nothing).records[0]["added"] == 0
        other.rollback()


def test_a_known_repost_is_found_from_its_quieter_end(archive, name):
    viral = [(None, f"fan{n}", None, "RT @star: hello all", "star") for n in range(300)]
    busy = [(None, "bot", None, f"RT @quiet{n}: hello", f"quiet{n}") for n in range(300)]
    archive.load(name, table(*viral, *busy))
    [(users, posts)] = archive.answer(
        """
        MATCH (:Topic {name: $name})<-[:IN_TOPIC]-(post)<-[:POSTED]-(author), (user)-[:ENDORSED]->(post)
        WHERE user.id = 'fan7' OR author.id = 'quiet7'
        RETURN collect(id(user)), collect(id(post))
        """,
        {"name": name},
    ).rows
    reposts = {"topic": archive[name].id, "kind": "repost", "user": users, "post": posts, "time": [], "count": []}
    profiled = f"PROFILE {queries.text('load/update_endorsements')}"
    found = archive.database.driver.execute_query(profiled, reposts | {"sources": None})

    def reads(step):
        return step["dbHits"] + sum(map(reads, step.get("children", ())))

    assert found.records[0]["rows"] == [0, 1]
    assert reads(found.summary.profile) < 100
