"""Split one group in two, and measure the split against chance."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from viewpoints.graph.blocks import flows, refine
from viewpoints.graph.halving import LARGE, LUCK, PIECES, halve, spread, weighted_metis
from viewpoints.graph.matrix import Indices, Labels, Matrix, components, subgraph
from viewpoints.graph.sides.core import Core

NEAR_CHANCE = 0.75
"""A split with this ratio or more is no real division."""

_LEAN = 1.3


@dataclass(frozen=True, eq=False)
class Split:
    """A division of some of the core's users."""

    members: Indices
    halves: Labels
    cut: float
    """The weight of the ties between the halves."""
    chance: float
    """The cut between halves of these volumes in a random graph with the same degrees, split as well as it can be."""
    share: float
    """The smaller half's share of all the users."""
    ratio: float
    """The cut over chance: near 0 for halves that never touch, and about 1 if any graph with these degrees splits as
    well. It is infinite if a half is too small to be a viewpoint."""


def best_split(core: Core, members: Indices, rng: np.random.Generator, *, forced: bool = False) -> Split:
    """Split two or more users of the core. A forced split that finds no real division is an even one."""
    graph = core.graph if len(members) == len(core.users) else subgraph(core.graph, members)
    crossing = 1.0 if core.widened else random_crossing(graph)
    luck = 0 if forced else LUCK

    def measure(halves: Labels) -> Split:
        between = flows(graph, halves)
        cut, share = float(between[0, 1]), float(core.shares(halves, members).min())
        chance = crossing * float(between.sum(axis=1).prod() / max(between.sum(), 1))
        ratio = (cut + luck) / chance if chance and share >= core.min_share else np.inf
        return Split(members, halves, cut, chance, share, ratio)

    best = None
    for start in _starts(graph, rng):
        if start.min() == start.max():
            continue
        split = measure(start)
        if best is None or split.ratio <= best.ratio:
            refined = refine(graph, start)
            better = [measure(refined)] if refined.min() < refined.max() else []
            best = min([*better, split], key=lambda split: (split.ratio, -split.share))
    if best and not (forced and best.ratio >= NEAR_CHANCE):
        return best
    even = weighted_metis(graph, 2, 100, rng)
    return measure(even if even.min() < even.max() else np.arange(len(members)) % 2)


def random_crossing(graph: Matrix) -> float:
    """The best cut of a random graph with these degrees and weights, as a share of the cut of halves drawn by lot.

    A split can make each user's ties lean to one half by about the square root of their number. This gives the null
    without the time or the noise of a draw. The factor is measured on shuffled graphs, and a test holds it to them.
    """
    lean = np.sqrt(graph.power(2).sum(axis=1)).sum() / max(graph.sum(), 1)
    # Trees and chains come apart for nothing: only the ties beyond one a user have to be cut.
    surplus = 1 - 2 * graph.shape[0] / max(graph.nnz, 1)
    return float(max(0, min(1 - _LEAN * lean, surplus)))


def _starts(graph: Matrix, rng: np.random.Generator) -> Iterator[Labels]:
    """Rough splits to refine."""
    if graph.nnz <= 2 * LARGE:
        yield halve(graph, rng)
        component = components(graph)
        yield (component == np.bincount(component).argmax()).astype(np.int64)
    else:
        position = spread(graph, rng)
        yield (position > 0).astype(np.int64)
        # A small, quiet camp hardly moves the mean, but it fills one end of the line.
        for end in np.quantile(position, [1 / PIECES, 1 - 1 / PIECES]):
            yield (position > end).astype(np.int64)
