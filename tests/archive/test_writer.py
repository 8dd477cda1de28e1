"""Batches are written two at a time, and must give the graph that one batch gives."""

import logging

import pandas as pd

from stored import snapshot, table
from viewpoints.store import queries, writer
from viewpoints.synthetic import Debate


def test_many_small_batches_give_the_same_graph_without_deadlocks(archive, name, monkeypatch, caplog):
    rows = Debate(1500, seed=5, viral=0.3).frame()
    reposts = rows[rows.retweet_of_user.notna()]
    earlier = reposts[::3].assign(time=reposts.time[::3] - pd.Timedelta(hours=1))
    pairs = reposts[["user", "retweet_of_user"]].set_axis(["source", "target"], axis=1)
    edge_lists = pairs[:200].assign(weight=2), pairs[100:300].assign(weight=3)
    archive.load(f"{name}-whole", rows, earlier, *edge_lists)

    monkeypatch.setattr(writer, "NEW_ROWS", 25)
    with caplog.at_level(logging.WARNING, "neo4j"):
        archive.load(name, rows[:1000])
        archive.load(name, rows[500:], earlier, *edge_lists)
    assert snapshot(archive, name) == snapshot(archive, f"{name}-whole")
    assert "Deadlock" not in caplog.text


def test_a_known_repost_is_found_without_reading_the_others_of_its_post(archive, name):
    archive.load(name, table(*((None, f"fan{n}", None, "RT @star: hello all", "star") for n in range(500))))
    [(user, post)] = archive.answer(
        "MATCH (user {id: 'fan7'})-[:ENDORSED]->(post)-[:IN_TOPIC]->(:Topic {name: $name}) RETURN id(user), id(post)",
        {"name": name},
    ).rows
    repost = {"topic": archive[name].id, "kind": "repost", "user": [user], "post": [post], "time": [], "count": []}
    found = archive.database.driver.execute_query(
        f"PROFILE {queries.text('load/update_endorsements')}", repost | {"sources": None}
    )

    def reads(step):
        return step["dbHits"] + sum(map(reads, step.get("children", ())))

    assert found.records[0]["rows"] == [0]
    assert reads(found.summary.profile) < 100
