"""How much better a graph splits in two than random graphs with the same degrees do (Salloum et al. 2022)."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from viewpoints.errors import InvalidOptionError
from viewpoints.graph.halving import spread
from viewpoints.graph.matrix import (
    Labels,
    Matrix,
    busiest_first,
    components,
    degrees,
    largest_component,
    major_components,
    undirected,
    without_viral_audiences,
)
from viewpoints.graph.measures import MEASURES
from viewpoints.graph.nulls import NullModel, check_null
from viewpoints.graph.partition import metis
from viewpoints.graph.verdict import CLEAR_SCORE, HIDDEN_SCORE, Measurement, decide, is_settled
from viewpoints.parallel import parallel_map
from viewpoints.progress import Progress, silent

METHODS = ("default", "paper")
DRAWS = 50
MAX_DRAWS = 10_000
MIN_USERS = {"default": 30, "paper": 10}
"""The fewest users, in the two largest components that count, for which there is a score."""

_SPLITS = 20
"""One run of METIS is noisy enough to change the answer, so the default averages this many on the real graph."""
_LARGE_EDGES = 20_000
_METIS_UP_TO_EDGES = 200_000
_ALL_DRAWS_UP_TO_EDGES = 200_000
_PRECISION = 0.002
_THREE_TO_SEVEN = 400
_SECONDS_PER_EDGE = 5e-7
_BYTES_PER_EDGE = 330


@dataclass(frozen=True, kw_only=True)
class Score:
    """The polarization of one graph. `polarized` and the figures are None when it is too small to judge."""

    method: str
    draws: int
    null_model: str
    seed: int
    users: int
    """The users scored: those of the major components, or for the paper's method the largest one."""
    edges: int
    connected_users: int = 0
    """The users with any edge, scored or not."""
    viral_audience: int = 0
    """Users left out because they are tied only to a viral account, and hid a divide among the rest."""
    raw: float | None = None
    null: float | None = None
    normalized: float | None = None
    interval: tuple[float, float] | None = None
    threshold: float | None = None
    polarized: bool | None = None
    p_value: float | None = None
    """The chance that a random graph scores as high, by a normal curve fitted to the draws."""
    verdict: str = ""
    null_draws: tuple[float, ...] = field(default=(), repr=False)
    measures: Mapping[str, Measurement] = field(default_factory=dict, repr=False)
    """The measures that the answer rests on and those that were asked for, by name."""

    @staticmethod
    def from_dict(stored: Mapping[str, Any]) -> "Score":
        """Undo `dataclasses.asdict` and a trip through JSON."""
        measures = {
            name: Measurement(**_with_tuples(stored["measures"][name]))
            for name in MEASURES
            if name in stored["measures"]
        }
        return replace(Score(**_with_tuples(stored)), measures=measures)


def polarization(
    endorsements: Matrix,
    *,
    method: str = "default",
    draws: int | None = None,
    null: str = "dk2",
    measures: Sequence[str] = (),
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Score:
    """Score a directed graph of endorsement counts by the Adaptive E-I index of a split of at most 3:7.

    `null` is "dk2" or "dk1", and `measures` names further measures, or "all". Unless `draws` is given there are 50
    random graphs, or as few as 5 above 200,000 edges, where they differ only in the third decimal.
    The result depends on the seed, and not on where the work runs.
    """
    names = check_options(method=method, draws=draws, null=null, measures=measures, seed=seed)
    run = partial(parallel_map, workers=workers, scheduler=scheduler, progress=progress)
    return _Scorer(method, draws, null, int(seed), names, run).score(endorsements, quick=False)


def judge(endorsements: Matrix, *, seed: int = 0, workers: int | None = None, progress: Progress = silent) -> Score:
    """The default yes or no, from only as many of `polarization`'s splits and draws as it takes to settle it."""
    names, run = check_options(seed=seed), partial(parallel_map, workers=workers, progress=progress)
    return _Scorer("default", None, "dk2", int(seed), names, run).score(endorsements, quick=True)


def check_options(
    *, method: str = "default", draws: int | None = None, null: str = "dk2", measures: Sequence[str] = (), seed: int = 0
) -> tuple[str, ...]:
    """Refuse an option out of range, and return the measures to compute in a fixed order."""
    if method not in METHODS:
        raise InvalidOptionError(f"There is no method {method!r}; choose {' or '.join(METHODS)}.")
    if draws is not None and not (isinstance(draws, Integral) and 2 <= draws <= MAX_DRAWS):
        raise InvalidOptionError(f"Cannot draw {draws!r} random graphs; ask for 2 to {MAX_DRAWS:,}.")
    if not isinstance(seed, Integral) or not 0 <= seed < 2**63:
        raise InvalidOptionError(f"The seed is {seed!r}; give a whole number from 0 to 2**63 - 1.")
    check_null(null)
    asked = {name.lower().replace("-", "_") for name in ([measures] if isinstance(measures, str) else measures)}
    if unknown := asked - {*MEASURES, "all"}:
        raise InvalidOptionError(f"There is no measure {min(unknown)!r}; choose from {', '.join(MEASURES)} or all.")
    asked |= {"adaptive_ei"} if method == "paper" else {"adaptive_ei", "boundary"}
    return tuple(name for name in MEASURES if name in asked or "all" in asked)


def estimated_seconds(edges: int, runs: int = 60) -> float:
    """Roughly how long one core takes over this many splits and draws, for `parallel_map`."""
    return runs * (0.001 + edges * _SECONDS_PER_EDGE)


def estimated_bytes(edges: int) -> int:
    """Roughly the most memory that a process needs to score a graph, for `parallel_map`."""
    return 100 * 2**20 + edges * _BYTES_PER_EDGE


@dataclass(frozen=True, eq=False)
class _Trials:
    """All that a worker needs. The real graph and the random ones pass through the very same partitioner."""

    graph: Matrix
    model: NullModel
    method: str
    measures: tuple[str, ...]
    seed: int

    def run(self, task: tuple[bool, int]) -> list[float]:
        """The measures of one numbered split of the real graph, or of one numbered random graph."""
        is_random, number = task
        rng = np.random.default_rng([is_random, number, self.seed])
        graph = _core(self.model.draw(rng), self.method) if is_random else self.graph
        if self.method != "paper" and self.graph.nnz > 2 * _METIS_UP_TO_EDGES:
            labels = _split_huge(graph, rng)
        else:
            labels = metis(graph, 2, ufactor=_THREE_TO_SEVEN, seed=int(rng.integers(2**31)), symmetric=True)
        return [MEASURES[name](graph, labels) for name in self.measures]


def _split_huge(graph: Matrix, rng: np.random.Generator) -> Labels:
    """At most 3:7, from METIS on the busiest users. On a huge, heavy-tailed graph METIS often misses plain camps."""
    position = spread(graph.astype(np.float32), rng)
    size = len(position)
    first = int(np.clip(np.count_nonzero(position <= 0), math.ceil(0.3 * size), 0.7 * size))
    labels = np.ones(size, np.int64)
    labels[np.argpartition(position, first)[:first]] = 0
    return labels


@dataclass(frozen=True)
class _Scorer:
    """One request's options. A `quick` score settles the yes or no, and its figures are rough."""

    method: str
    draws: int | None
    null: str
    seed: int
    measures: tuple[str, ...]
    run: Callable[..., list[list[float]]]

    def score(self, endorsements: Matrix, *, quick: bool) -> Score:
        adjacency = undirected(endorsements)
        adjacency.data = np.ones(adjacency.nnz)
        score = self._score(adjacency, quick)
        if score.polarized is False and self.method != "paper":
            score = self._behind_viral_audiences(adjacency, score) or score
        connected = int(np.count_nonzero(degrees(adjacency)))
        partly = score.polarized is not None and score.users < connected / 2
        coverage = f" This covers {score.users:,} of {connected:,} users." if partly else ""
        return replace(score, connected_users=connected, verdict=score.verdict + coverage)

    def _behind_viral_audiences(self, adjacency: Matrix, whole: Score) -> Score | None:
        """The score of everyone else, if they are strongly divided.

        The cheapest cut runs around a viral account's audience, in random graphs too, and so hides any camps.
        """
        rest = without_viral_audiences(adjacency)
        if rest is adjacency or (self._score(rest, quick=True).normalized or 0) < CLEAR_SCORE:
            return None
        score = self._score(rest, quick=False)
        if not score.polarized or (score.normalized or 0) < HIDDEN_SCORE:
            return None
        left_out = adjacency.shape[0] - rest.shape[0]
        reason = f"{left_out:,} users tied only to a viral account; with them the score is {whole.normalized:z.3f}"
        return replace(score, viral_audience=left_out, verdict=f"{score.verdict} This leaves out {reason}.")

    def _score(self, adjacency: Matrix, quick: bool) -> Score:
        graph = _core(adjacency, self.method)
        users, edges, draws = graph.shape[0] if graph.nnz else 0, graph.nnz // 2, int(self.draws or DRAWS)
        score = Score(method=self.method, draws=draws, null_model=self.null, seed=self.seed, users=users, edges=edges)
        linked = int(np.sort(np.bincount(components(graph)))[-2:].sum()) if edges else 0
        if linked < (needed := MIN_USERS[self.method]):
            found = f"endorsements link only {linked} users" if linked else "nobody endorsed another user"
            return replace(score, verdict=f"Too small to judge: {found}, and a score needs {needed} linked users.")
        measures = self._measure(graph, draws, quick)
        main = measures["adaptive_ei"]
        threshold, polarized, verdict = decide(measures, self.method)
        return replace(
            score,
            draws=len(main.null_draws),
            raw=main.raw,
            null=main.null,
            normalized=main.normalized,
            interval=main.interval,
            threshold=threshold,
            polarized=polarized,
            p_value=main.p_value,
            verdict=verdict,
            null_draws=main.null_draws,
            measures=measures,
        )

    def _measure(self, graph: Matrix, most_draws: int, quick: bool) -> dict[str, Measurement]:
        """Run trials by stages until the answer is clear and, unless `quick`, the null score is precise."""
        edges = graph.nnz // 2
        if edges > _LARGE_EDGES:
            graph = busiest_first(graph)
        trials = _Trials(graph, NullModel.of(graph, self.null), self.method, self.measures, self.seed)
        splits: list[list[float]] = []
        draws: list[list[float]] = []
        for split_count, draw_count in self._stages(edges, most_draws, quick):
            tasks = [(True, number) for number in range(len(draws), min(draw_count, most_draws))]
            tasks += [(False, number) for number in range(len(splits), split_count)]
            cost = {"seconds": estimated_seconds(edges, len(tasks)), "task_bytes": estimated_bytes(edges)}
            values = self.run(trials.run, tasks, stage="Comparing with random graphs", **cost)
            for (is_random, _), row in zip(tasks, values, strict=True):
                (draws if is_random else splits).append(row)
            columns = map(Measurement.of, np.transpose(splits), np.transpose(draws))
            measures = dict(zip(self.measures, columns, strict=True))
            error = np.std(measures["adaptive_ei"].null_draws, ddof=1) / math.sqrt(len(draws))
            precise = quick or len(draws) == most_draws or error <= _PRECISION
            if self.method == "paper" or (precise and is_settled(measures)):
                break
        return measures

    def _stages(self, edges: int, draws: int, quick: bool) -> list[tuple[int, int]]:
        """Growing numbers of splits and draws. The smaller the graph, the less there is to save by stopping early."""
        if self.method == "paper":
            return [(1, draws)]
        early = []
        if quick and edges > 2_000:
            early = [(2, 3), (4, 12)]
        elif self.draws is None and edges > _ALL_DRAWS_UP_TO_EDGES:
            early = [(2, 5), (4, 12)]
        return [*early, *([(4, draws)] if edges > _LARGE_EDGES else []), (_SPLITS, draws)]


def _with_tuples(stored: Mapping[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()}


def _core(adjacency: Matrix, method: str) -> Matrix:
    return (largest_component if method == "paper" else major_components)(adjacency)[0]
