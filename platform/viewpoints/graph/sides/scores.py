"""Scores for a finished discovery: who links its viewpoints, and how well it matches known labels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array

from viewpoints.errors import InvalidOptionError, NotEnoughDataError
from viewpoints.graph.blocks import around, certain
from viewpoints.graph.matrix import Floats, Labels, Matrix, undirected
from viewpoints.graph.sides.core import damp


@dataclass(frozen=True)
class Agreement:
    """How well viewpoints match labels that are known from elsewhere. Each figure runs from 0 to 1."""

    purity: float
    """The share of placed users who have the commonest label of their viewpoint."""
    nmi: float
    """Mutual information over the mean of the two entropies. Unplaced users count as one more group."""
    placed: float


def agreement(labels: ArrayLike, truth: ArrayLike) -> Agreement:
    """Compare viewpoints (0 for unplaced) with the known label of each of the same users.

    >>> agreement([1, 1, 2, 2], ["no", "no", "yes", "yes"])
    Agreement(purity=1.0, nmi=1.0, placed=1.0)
    """
    labels, truth = np.asarray(labels), np.asarray(truth)
    if labels.shape != truth.shape:
        raise InvalidOptionError(f"There are {truth.size} labels for {labels.size} users; give one label per user.")
    if not labels.size:
        raise NotEnoughDataError("There are no labelled users to compare; give labels for some of the topic's users.")
    viewpoints, row = np.unique(labels, return_inverse=True)
    table = coo_array((np.ones(labels.size), (row, np.unique(truth, return_inverse=True)[1]))).tocsr()
    placed = int(np.count_nonzero(labels))
    right = table.max(axis=1).toarray()[viewpoints != 0].sum()
    separate = _entropy(table.sum(axis=0)) + _entropy(table.sum(axis=1))
    nmi = max(0.0, 2 - 2 * _entropy(table.data) / separate) if separate else 1.0
    return Agreement(float(right / max(placed, 1)), nmi, placed / labels.size)


def bridges(endorsements: Matrix, labels: Labels) -> Floats:
    """For each user, placed or not, the weight of their ties to viewpoints other than the one they are most tied to.

    A tie weighs 1 + log(count). A high score takes many ties on at least two sides; a user tied to one side scores 0.
    """
    if not labels.any():
        return np.zeros(len(labels))
    ties = around(damp(undirected(endorsements)), certain(labels - 1)).astype(np.float64)
    scores: Floats = ties.sum(axis=0) - ties.max(axis=0)
    return scores


def _entropy(counts: Floats) -> float:
    shares = counts / counts.sum()
    return float(-(shares * np.log(shares)).sum())
