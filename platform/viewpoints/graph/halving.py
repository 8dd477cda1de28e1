"""Rough halves of a graph, where the halves may differ in size and the graph may be too large for METIS."""

import numpy as np
from numpy.typing import NDArray

from viewpoints.graph.blocks import flows
from viewpoints.graph.matrix import Labels, Matrix, degrees, subgraph
from viewpoints.graph.partition import metis

PIECES = 10
"""How many pieces METIS cuts a group into, so that a tenth of it can stand apart."""
LARGE = 20_000
"""The number of ties above which METIS sees only the busiest users."""
LUCK = 2
"""The ties that may be missing from a cut by luck, which matters in a small graph."""

_SPREADINGS = 30


def halve(graph: Matrix, rng: np.random.Generator) -> Labels:
    """Cut the graph into pieces with METIS, and gather them into the two halves with the least cut for their volumes.

    Asked for two halves outright, METIS stays near 50:50 however much imbalance it is allowed.
    """
    pieces = weighted_metis(graph, int(np.clip(graph.shape[0] // 4, 2, PIECES)), 500, rng)
    between = flows(graph, pieces)
    ways = (np.arange(2 ** (len(between) - 1))[:, None] >> np.arange(len(between))) & 1
    cut = ((ways @ between) * (1 - ways)).sum(axis=1)
    volume = ways @ between.sum(axis=1)
    halves: Labels = ways[np.argmax(volume * (between.sum() - volume) / (cut + LUCK))][pieces]
    return halves


def spread(graph: Matrix, rng: np.random.Generator) -> NDArray[np.float32]:
    """Place everyone on a line, starting from a partition of the busiest users."""
    order = np.argsort(-degrees(graph), kind="stable")
    # Users who hold a share p of the ends of all ties have about p squared of the ties among themselves.
    enough = np.searchsorted(np.cumsum(degrees(graph)[order]), np.sqrt(2.0 * LARGE * graph.nnz))
    busiest = np.sort(order[: max(enough, 100 * PIECES)])
    position = np.zeros(graph.shape[0], np.float32)
    position[busiest] = 2 * halve(subgraph(graph, busiest), rng) - 1
    # Averaging over neighbours reaches everyone, and leaves only the graph's broadest difference.
    weight = graph.sum(axis=1) + np.float32(1)
    for _ in range(_SPREADINGS):
        position = graph @ position / weight + position / 2
        position -= (weight * position).sum() / weight.sum()
    return position


def weighted_metis(graph: Matrix, count: int, ufactor: int, rng: np.random.Generator) -> Labels:
    return metis(graph, count, ufactor=ufactor, seed=int(rng.integers(2**31)), weighted=True, symmetric=True)
