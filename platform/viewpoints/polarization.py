"""How polarized a topic is, or a part of it. Scores are stored, and reused until the topic changes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from html import escape
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from viewpoints.graph import polarization as graph
from viewpoints.graph.polarization import Score
from viewpoints.parallel import warm_up
from viewpoints.progress import Progress
from viewpoints.scope import Scope
from viewpoints.times import Moment, from_millis

if TYPE_CHECKING:
    import pandas as pd

    from viewpoints.topic import Topic

KIND = "polarization"


@dataclass(frozen=True, kw_only=True)
class Polarization(Score):
    """A topic's polarization. `polarized` and the figures are None when the graph is too small to judge."""

    topic: str
    scope: Scope
    undated: int
    """Endorsements that the scope's window left out because they have no time."""
    stale: bool = False
    """The topic has changed since it was scored."""

    @property
    def rows(self) -> list[dict[str, Any]]:
        """`table` as plain rows."""
        return [
            {"measure": name, "raw": each.raw, "null": each.null, "normalized": each.normalized}
            | dict(zip(("low", "high"), each.interval, strict=True))
            for name, each in self.measures.items()
        ]

    @property
    def table(self) -> pd.DataFrame:
        """A row for each measure: raw, null, normalized, and the low and high ends of its interval."""
        import pandas as pd

        return pd.DataFrame(self.rows, columns=["measure", "raw", "null", "normalized", "low", "high"])

    def __str__(self) -> str:
        return self.verdict

    def _repr_html_(self) -> str:
        return as_html(self.verdict, self.table)


def polarization(
    topic: Topic,
    *,
    method: str = "default",
    draws: int | None = None,
    null: str = "dk2",
    measures: Sequence[str] = (),
    seed: int = 0,
    subtopic: str | None = None,
    since: Moment | None = None,
    until: Moment | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Polarization:
    """Score a topic against random graphs with the same degrees.

    :param method: "paper" scores one split of the largest component, with the published threshold of 0.04.
    :param draws: How many random graphs. By default 50, or fewer above 200,000 edges once they agree.
    :param null: "dk2" keeps the joint degrees, and "dk1" the degrees alone.
    :param measures: Any of "ei", "modularity", "random_walk", "boundary" and "dipole", or "all".
    :param scheduler: The address of a Dask scheduler to work on, in place of `workers` local processes.
    """
    names = graph.check_options(method=method, draws=draws, null=null, measures=measures, seed=seed)
    scope, results, info = Scope.of(subtopic, since, until), topic.results, topic.info
    info.check_complete()
    options: dict[str, Any] = {"method": method, "draws": draws, "null": null, "seed": seed}
    parameters = request(options, scope)
    data = results.find(KIND, parameters)
    # The measures share their draws, so one stored result holds all that were ever asked for.
    known = list(data["score"]["measures"]) if data else []
    if data is None or (known and not set(known) >= set(names)):
        if scope == Scope():
            seconds = graph.estimated_seconds(info.endorsements, draws or graph.DRAWS)
            task_bytes = graph.estimated_bytes(info.endorsements)
            warm_up(graph.__name__, workers=workers, scheduler=scheduler, seconds=seconds, task_bytes=task_bytes)
        progress = progress or topic.archive.progress
        activity, undated = topic.scoped(scope, progress=progress)
        options |= {"measures": [*names, *known], "workers": workers, "scheduler": scheduler, "progress": progress}
        score = graph.polarization(activity.projection(), **options)
        data = {"score": asdict(score), "undated": undated}
        figures = {name: getattr(score, name) for name in ("method", "raw", "null", "normalized", "polarized")}
        results.save(KIND, parameters, data, whole=scope == Scope(), **scope.parameters, **figures)
    found = _restored(topic, scope, data)
    return replace(found, measures={name: each for name, each in found.measures.items() if name in names})


def latest_polarization(topic: Topic) -> Polarization | None:
    """The score of the whole topic that was stored last, if any, without computing one."""
    found = topic.results.latest(KIND, whole=True)
    return _restored(topic, Scope(), found.data, found.stale) if found else None


def request(options: Mapping[str, Any], scope: Scope) -> dict[str, Any]:
    """All that a stored score must match to be reused."""
    return {**options, **scope.parameters, "release": version("viewpoints")}


def stored_scope(parameters: Mapping[str, Any]) -> Scope:
    """The scope of a `request`."""
    return Scope(parameters["subtopic"], from_millis(parameters["since"]), from_millis(parameters["until"]))


def as_html(summary: str, table: pd.DataFrame) -> str:
    """A result in a notebook."""
    rows = table.to_html(index=False, na_rep="", float_format="{:.3f}".format) if len(table) else ""
    return f"<p>{escape(summary)}</p>{rows}"


def _restored(topic: Topic, scope: Scope, data: Mapping[str, Any], stale: bool = False) -> Polarization:
    score = Score.from_dict(data["score"])
    return Polarization(**vars(score), topic=topic.name, scope=scope, undated=data["undated"], stale=stale)
