"""Resolved rows into their topic."""

from collections.abc import Iterable
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from viewpoints.ingest.staging import Staging
from viewpoints.progress import Progress
from viewpoints.store import importer, topics
from viewpoints.store.batches import ROWS
from viewpoints.store.database import Database
from viewpoints.store.import_files import ImportWriter
from viewpoints.store.topics import TopicInfo
from viewpoints.store.writer import TopicWriter
from viewpoints.text.terms import Normalizer


@dataclass(frozen=True)
class Storing:
    database: Database
    staging: Staging
    summary: dict[str, Any]
    normalizer: Normalizer | None
    progress: Progress

    def run(
        self, topic: TopicInfo, work: dict[str, str], settings: dict[str, Any], lock: ExitStack, empty: bool
    ) -> None:
        """Write by transactions, or through the importer where that is possible and faster. `lock` is held."""
        summary = self.summary
        large = summary["user_rows"] + summary["post_rows"] + summary["endorsements"] >= importer.WORTH_A_RESTART
        # The importer cannot add up the counts of several edge lists.
        offline = empty and large and summary["counted_sources"] < 2
        with topics.changing(self.database, topic, work) as change:
            topics.update(self.database, topic.id, **settings)
            sizes = {"users": summary["user_rows"], "posts": summary["post_numbers"]}
            importing = importer.importing(self.database, topic.id, lock, **sizes) if offline else nullcontext()
            with importing as import_writer:
                writer = import_writer or TopicWriter(
                    self.database, topic.id, empty=empty, alone=summary["alone"], **sizes
                )
                self._write(writer)
            if summary["first"] is not None:
                topics.extend_period(self.database, topic.id, summary["first"], summary["last"])
            change.changed = writer.changed

    def _write(self, writer: TopicWriter | ImportWriter) -> None:
        staging, summary = self.staging, self.summary
        self._show("users", writer.users(staging.users(ROWS)), summary["user_rows"])
        posts = (with_terms(batch, self.normalizer) for batch in staging.posts(ROWS))
        self._show("posts", writer.posts(posts), summary["post_rows"])
        writer.move(*staging.moves())
        self._show("endorsements", writer.endorsements(staging.endorsements(2 * ROWS)), summary["endorsements"])
        references = summary["quotes"] + summary["replies"]
        self._show("quotes and replies", writer.references(staging.references(ROWS)), references)

    def _show(self, what: str, steps: Iterable[int], total: int) -> None:
        done = 0
        for step in steps:
            done += step
            self.progress(f"Storing {what}", min(done, total), total)


def with_terms(posts: pa.Table, normalizer: Normalizer | None) -> pa.Table:
    blank = pa.nulls(len(posts), pa.string())
    found = normalizer.terms(posts["text"], posts["language"]) if normalizer else {"terms": blank, "forms": blank}
    return posts.append_column("terms", found["terms"]).append_column("forms", found["forms"])
