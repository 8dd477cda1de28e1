"""The degree-corrected block model, on which refinement and placement rest.

`beliefs` has a row per group and a column per user: the chance that the user is in the group.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from viewpoints.graph.matrix import Floats, Labels, Matrix

Beliefs: TypeAlias = NDArray[np.float32]

_ROUNDS = 20
_SETTLED = 0.002


def certain(groups: Labels) -> Beliefs:
    """The beliefs that match a partition. Group -1 has no row."""
    beliefs: Beliefs = (groups == np.arange(groups.max() + 1)[:, None]).astype(np.float32)
    return beliefs


def around(graph: Matrix, values: Beliefs) -> Beliefs:
    """For each row of values, the weighted sum over each user's ties."""
    sums = np.empty((len(values), graph.shape[0]), np.float32)
    for number, row in enumerate(values):
        sums[number] = graph @ row
    return sums


def flows(graph: Matrix, groups: Labels) -> Floats:
    """The weight of the ties between each pair of groups. A row sums to its group's volume."""
    beliefs = certain(groups)
    return (beliefs @ around(graph, beliefs).T).astype(np.float64)


def normalize(scores: Beliefs) -> Beliefs:
    """Turn log-likelihoods into beliefs."""
    odds: Beliefs = np.exp(np.maximum(scores - scores.max(axis=0), -30))
    odds /= odds.sum(axis=0)
    return odds


def refine(graph: Matrix, groups: Labels) -> Labels:
    """Move users to the group that best explains their ties, whatever sizes result. A group may end up empty."""
    beliefs = certain(groups)
    weight = graph.sum(axis=1)
    for _ in range(_ROUNDS):
        # The beliefs add up to 1, so the last group needs no pass over the graph.
        ties = around(graph, beliefs[:-1])
        ties = np.vstack([ties, np.maximum(weight - ties.sum(axis=0), 0)])
        between = beliefs @ ties.T + np.float32(0.5)
        volume = between.sum(axis=1)
        affinity = np.log(between * volume.sum() / np.outer(volume, volume))
        # Half steps keep an author and its audience from swapping groups for ever.
        step = (normalize(affinity @ ties) - beliefs) / 2
        beliefs += step
        if np.abs(step).mean() < _SETTLED:
            break
    refined: Labels = beliefs.argmax(axis=0)
    return refined
