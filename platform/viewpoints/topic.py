"""A topic: the way to every analysis. Each is imported when it is first used, so that commands start quickly."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from viewpoints.discovery import Discovery
from viewpoints.errors import NotFoundError
from viewpoints.lazy import LazyMethod
from viewpoints.progress import Progress
from viewpoints.scope import Scope
from viewpoints.store import discoveries, removal, topics
from viewpoints.store.database import Database, Row
from viewpoints.store.results import Results, canonical
from viewpoints.store.topics import TopicInfo
from viewpoints.times import Moment

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from viewpoints.activity import Activity
    from viewpoints.archive import Archive
    from viewpoints.compare import compare as _compare
    from viewpoints.estimate.topics import estimate_topic as _estimate
    from viewpoints.explanation.explainer import Explainer
    from viewpoints.exports import export as _export
    from viewpoints.exports import to_networkx as _to_networkx
    from viewpoints.graph.matrix import Matrix
    from viewpoints.polarization import polarization as _polarization
    from viewpoints.report import report as _report
    from viewpoints.store.gds import GdsGraph
    from viewpoints.subtopics import subtopics as _subtopics
    from viewpoints.timeline import timeline as _timeline


class Topic:
    """A named set of posts and endorsements. Get one with ``archive[name]``."""

    # The same analyses twice: as a type checker sees them, and as they are loaded.
    if TYPE_CHECKING:
        compare = _compare
        estimate = _estimate
        export = _export
        polarization = _polarization
        report = _report
        subtopics = _subtopics
        timeline = _timeline
        to_networkx = _to_networkx
    else:
        compare = LazyMethod("compare:compare")
        estimate = LazyMethod("estimate.topics:estimate_topic")
        export = LazyMethod("exports:export")
        polarization = LazyMethod("polarization:polarization")
        report = LazyMethod("report:report")
        subtopics = LazyMethod("subtopics:subtopics")
        timeline = LazyMethod("timeline:timeline")
        to_networkx = LazyMethod("exports:to_networkx")

    def __init__(self, archive: Archive, topic_id: int, name: str) -> None:
        self.archive, self.id, self.name = archive, topic_id, name

    def __repr__(self) -> str:
        return f"Topic({self.name!r})"

    @property
    def database(self) -> Database:
        return self.archive.database

    @property
    def info(self) -> TopicInfo:
        """Size, period, description and state, as they are now."""
        return topics.numbered(self.database, self.id)

    @property
    def results(self) -> Results:
        """Where analyses keep their results."""
        return Results(self.database, self.id, self.info.revision)

    def discover(
        self,
        *,
        method: str = "default",
        k: int | None = None,
        threshold: float | None = None,
        min_endorsements: int | None = None,
        seed: int = 0,
        subtopic: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        workers: int | None = None,
        progress: Progress | None = None,
    ) -> Discovery:
        """Find the topic's viewpoints, and store them. The same request on the same data gives the stored answer.

        :param method: "paper" runs the published method.
        :param k: Split into this many groups, whether or not they are distinct.
        :param threshold: The highest conductance that a viewpoint may have.
        :param min_endorsements: Ignore pairs of users with fewer endorsements between them.
        :param subtopic: Look only at the posts with this keyword.
        :param since: With `until`, look only at a half-open window. A time without a zone is UTC.
        """
        info, scope = self.info, Scope.of(subtopic, since, until)
        info.check_complete()
        options = {"method": method, "k": k, "threshold": threshold, "min_endorsements": min_endorsements, "seed": seed}
        request = canonical(options | scope.parameters | {"release": version("viewpoints")})
        for row in discoveries.complete(self.database, self.id):
            if row.get("request") == request and not row["stale"]:
                discoveries.make_latest(self.database, row["id"])
                return self.discovery(row["id"])
        from viewpoints.discovering import discover

        options["workers"] = workers
        return self.discovery(discover(self, info, scope, request, options, progress or self.archive.progress))

    def assign(self, groups: Mapping[Any, Any], *, progress: Progress | None = None) -> Discovery:
        """Store groups that you know already, as ``{user: group}``, so that their terms can be compared."""
        from viewpoints.discovering import assign

        return self.discovery(assign(self, self.info, groups, progress or self.archive.progress))

    def discoveries(self) -> list[Discovery]:
        """Every complete discovery, newest first."""
        return [Discovery.from_row(self, row) for row in discoveries.complete(self.database, self.id)]

    def discovery(
        self,
        id: int | None = None,
        *,
        subtopic: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
    ) -> Discovery:
        """A stored discovery by its id, or the latest on the whole topic or on the part given."""
        if id is not None:
            return Discovery.from_row(self, discoveries.one(self.database, self.id, id))
        scope, stored = Scope.of(subtopic, since, until), self.discoveries()
        for found in stored:
            if found.scope == scope and found.method != "assigned":
                return found
        self.info.check_complete()
        part = "" if scope == Scope() else f" {scope}"
        other = f", or choose a stored one, such as --discovery {stored[0].id}" if stored else ""
        raise NotFoundError(f"'{self.name}' has no discovery{part} yet. Run 'viewpoints discover' first{other}.")

    def gds(self, *, discovery: int | None = None, undirected: bool = False) -> GdsGraph:
        """The projection as a Graph Data Science graph, with the viewpoints of a discovery or of the latest."""
        from viewpoints.store import gds

        return gds.project(self.database, self.info, self._discovery_id(discovery), undirected=undirected)

    def pagerank(self, limit: int = 20, *, discovery: int | None = None) -> pd.DataFrame:
        """The leading accounts by Graph Data Science's PageRank: ``user``, ``name``, ``viewpoint``, ``pagerank``."""
        from viewpoints.store import gds

        return gds.pagerank(self.database, self.info, self._discovery_id(discovery), limit)

    def _discovery_id(self, discovery: int | None) -> int | None:
        try:
            return self.discovery(discovery).id
        except NotFoundError:
            if discovery is None:
                return None
            raise

    def describe(
        self, *, genre: str | None = None, keywords: Collection[str] | None = None, notes: str | None = None
    ) -> TopicInfo:
        """Set the genre, the keywords that the topic was collected with, or notes. An empty value clears one."""
        given: dict[str, Any] = {
            name: text or None for name, text in (("genre", genre), ("notes", notes)) if text is not None
        }
        if keywords is not None:
            given["keywords"] = listed(keywords)
        topics.update(self.database, self.id, **given)
        return self.info

    def redo_terms(
        self,
        *,
        language: str | None = None,
        stop_words: Collection[str] | None = None,
        pipeline: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Take terms afresh from the stored text. A setting that is not given stays as it is.

        :param stop_words: The topic's own stop words, in place of `info.stop_words`.
        :param pipeline: An installed, trained spaCy pipeline, or "" for none.
        """
        from viewpoints.ingest.rewording import redo_terms

        words = None if stop_words is None else listed(stop_words)
        redo_terms(self.database, self.id, language, words, pipeline, progress or self.archive.progress)

    def rename(self, name: str) -> None:
        topics.rename(self.database, self.id, name)
        self.name = self.info.name

    def delete(self, *, progress: Progress | None = None) -> None:
        """Delete the topic and its discoveries. Users and posts that another topic has stay."""
        with self.database.exclusive():
            removal.delete_topic(self.database, self.info, progress or self.archive.progress)
        self.archive.drop_caches()

    def activity(self, *, progress: Progress | None = None) -> Activity:
        """Everything in the topic but the text, as columns."""
        return self.read(terms=True, times=True, details=True, progress=progress)

    def projection(self, scope: Scope | None = None, *, progress: Progress | None = None) -> Matrix:
        """How often each user endorsed each other, as a SciPy matrix in the order of `users`."""
        return self.scoped(scope or Scope(), progress=progress)[0].projection()

    def users(self, scope: Scope | None = None) -> pa.Table:
        """``key``, ``user`` and ``name`` of the topic's users."""
        from viewpoints.store import export

        if scope and scope != Scope():
            return self.scoped(scope)[0].users
        return export.users(self.database, self.id).drop_columns("node").sort_by("key")

    def scoped(self, scope: Scope, *, terms: bool = False, progress: Progress | None = None) -> tuple[Activity, int]:
        """The activity in a scope, and how many undated endorsements its window leaves out."""
        whole = self.read(terms=terms or bool(scope.subtopic), times=scope.windowed, progress=progress)
        return (whole, 0) if scope == Scope() else scope.apply(whole, self.info)

    def read(
        self, *, terms: bool = False, times: bool = False, details: bool = False, progress: Progress | None = None
    ) -> Activity:
        """`activity` with only the columns asked for, which is quicker. It is kept until the topic changes."""
        from viewpoints.store import export

        info = self.info
        info.check_complete()
        wanted = {"terms": terms, "times": times, "details": details}
        return self.archive.activities.get(
            (info.id, info.revision),
            lambda: (
                wanted,
                export.activity(self.database, info, progress=progress or self.archive.progress, **wanted),
            ),
            suits=lambda held: all(held[0][column] for column in wanted if wanted[column]),
        )[1]

    def explainer(self, discovery: Row, scope: Scope) -> Explainer:
        """What answers questions about a discovery's terms. It counts them again if the topic has changed."""
        from viewpoints.explanation.explainer import Explainer
        from viewpoints.explanation.tally import Tally

        info = self.info

        def make() -> Explainer:
            stored = discoveries.tally(self.database, discovery["id"])
            if stored and (stored["revision"] == info.revision or not info.complete):
                return Explainer(self.database, info, Tally.from_bytes(stored["data"]))
            from viewpoints.discovering import recount

            return Explainer(self.database, info, recount(self, info, discovery, scope))

        return self.archive.explainers.get((discovery["id"], info.revision), make)


def listed(words: Collection[str]) -> list[str]:
    """A lone string is one word, and not its letters."""
    return [word.strip() for word in ([words] if isinstance(words, str) else words) if word.strip()]
