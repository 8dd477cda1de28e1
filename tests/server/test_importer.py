"""A large first load goes through the offline importer, and must give the graph that transactions give."""

import subprocess
import sys

import pandas as pd
import pytest

from stored import jsonl, table, tweet, two_camps
from viewpoints import ServerError
from viewpoints.store import importer, memory

ODD_TEXT = ['say "so", \\" ok\\', "two\nlines\r\n\ttabbed", "  spaced  ", "😀 עברית \x1f\ufeff;", "a\x00b c", "\\N"]


def everything(archive, name):
    """Every relationship around a topic's users and posts, with every property of it and of its ends."""
    rows = archive.answer(
        """
        MATCH (topic:Topic {name: $name})<-[:ACTIVE_IN|IN_TOPIC]-(start)
        MATCH (start)-[r]->(end)
        OPTIONAL MATCH (author)-[:POSTED]->(end)
        RETURN labels(start), properties(start), type(r), r {.*, topic: r.topic = topic.id}, labels(end),
               CASE WHEN end = topic THEN end {.*, id: null} ELSE properties(end) END, properties(author)
        """,
        {"name": name},
    ).rows
    return sorted(
        ([sorted(cell.items()) if isinstance(cell, dict) else cell for cell in row] for row in rows), key=repr
    )


def test_the_importer_gives_the_same_graph(archive, spare_archive, name, tmp_path, monkeypatch):
    monkeypatch.setattr(importer, "WORTH_A_RESTART", 0)
    quoted = tweet(7001, (701, "Quoted"), "only quoted")
    sources = [
        two_camps(4),
        table(*((str(n), "odd", "1969-12-31T23:59:59.123Z", text, None) for n, text in enumerate(ODD_TEXT))),
        table((None, "line\nbreak", "2024-03-01T10:00:10Z", "a lone\rreturn", None)),
        pd.DataFrame({"source": ["1", "1", "007"], "target": ["2", "007", "2"], "weight": [3, 1, 2]}),
        jsonl(tmp_path / "a", tweet(7002, (702, "Old"), "a", quote=quoted), tweet(7003, (702, "New"), "b")),
    ]

    def restarts_while_loading():
        for topic in spare_archive:
            topic.delete()
        before = spare_archive.database.local.status().pid
        spare_archive.load(name, *sources, namespace=name, stop_words=["island"])
        return spare_archive.database.local.status().pid != before

    connected = (
        f"from viewpoints import Archive; a = Archive({str(spare_archive.database.location)!r}); print(); input()"
    )
    with subprocess.Popen([sys.executable, "-uc", connected], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        assert not restarts_while_loading()
        other.communicate(b"\n")
    expected = everything(spare_archive, name)
    assert restarts_while_loading()
    assert everything(spare_archive, name) == expected
    assert len(expected) > 70

    assert spare_archive.load(name, *sources).new_endorsements == 0
    assert not spare_archive.database.local.home.import_scratch.exists()
    indexes = "SHOW INDEXES YIELD type, labelsOrTypes, properties, owningConstraint RETURN *"
    ours, theirs = (each.database.driver.execute_query(indexes).records for each in (spare_archive, archive))
    assert sorted(map(str, ours)) == sorted(map(str, theirs))

    pid = spare_archive.database.local.status().pid
    spare_archive.load(f"{name}-2", two_camps(3))
    assert (spare_archive.database.local.status().pid, spare_archive[name].info.complete) == (pid, True)
    assert everything(spare_archive, name) == expected


def test_an_importer_short_of_memory_leaves_an_archive_that_takes_the_load_again(spare_archive, name, monkeypatch):
    for topic in spare_archive:
        topic.delete()
    run_importer = importer._import

    def starved(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(memory.Memory, "heap", 16 * memory.MB)
            run_importer(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(importer, "WORTH_A_RESTART", 0)
        patch.setattr(importer, "_import", starved)
        with pytest.raises(ServerError, match=r"out of memory.* VIEWPOINTS_MEMORY"):
            spare_archive.load(name, two_camps(3))
    assert spare_archive.load(name, two_camps(3)).new_endorsements == 13
    assert spare_archive[name].info.complete
