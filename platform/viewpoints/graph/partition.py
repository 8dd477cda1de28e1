"""The one call to METIS, and how well a partition's groups are separated."""

import threading

import numpy as np
import pymetis
from numpy.typing import ArrayLike

from viewpoints.errors import InvalidOptionError
from viewpoints.graph.matrix import Floats, Labels, Matrix, rows

# METIS keeps one random state for the whole process, so overlapping calls would not be repeatable.
_METIS_LOCK = threading.Lock()
_WEIGHT_STEPS = 16

# Once a block this large has been freed, glibc keeps freed memory for reuse (see M_MMAP_THRESHOLD in mallopt(3)).
# Until then each call to METIS gets fresh pages from the system, which is a sixth of its time.
np.empty(30 * 2**20, np.uint8)


def metis(
    adjacency: Matrix,
    k: int,
    *,
    ufactor: int = 30,
    seed: int = 0,
    weighted: bool = False,
    node_weights: ArrayLike | None = None,
    symmetric: bool = False,
) -> Labels:
    """Label each user 0 to k - 1 so that few edges join different groups. A group may come out empty.

    No group exceeds 1 + ufactor / 1000 times an equal share, so 400 allows 3:7 for two groups.
    Weights of edges and users may be fractions. METIS crashes on a directed graph or a self-loop, so these are
    refused; `symmetric=True` skips that check for a matrix that comes from `undirected` or a null model.
    """
    users = adjacency.shape[0]
    if k < 1:
        raise InvalidOptionError(f"Cannot split a graph into {k} groups; ask for 1 or more.")
    if not symmetric and (adjacency.diagonal().any() or not _is_symmetric(adjacency, weighted)):
        raise InvalidOptionError("METIS needs a symmetric matrix without self-loops; pass it through undirected().")
    if k == 1 or users <= k or adjacency.nnz == 0:
        return np.arange(users) % k
    sizes = None if node_weights is None else _whole_numbers(node_weights)
    # Given much slack on a small graph, or a user heavier than a group, METIS can run out of users to divide,
    # and says so on standard output.
    if k > 2 and users < 20 * k:
        ufactor = min(ufactor, 900)
    while k > 2 and sizes is not None and sizes.max() > (share := max(sizes.sum() // k, 1)):
        sizes = np.minimum(sizes, share)
    index = pymetis.zero_copy_dtype()
    graph = pymetis.CSRAdjacency(np.asarray(adjacency.indptr, index), np.asarray(adjacency.indices, index))
    with _METIS_LOCK:
        _, labels = pymetis.part_graph(
            k,
            graph,
            eweights=_whole_numbers(adjacency.data).astype(index, copy=False) if weighted else None,
            vweights=None if sizes is None else sizes.astype(index, copy=False),
            # Recursive bisection, the default of pymetis, ignores most of the allowed imbalance.
            recursive=False,
            options=pymetis.Options(ufactor=max(ufactor, 1), seed=seed % 2**31),
        )
    return np.asarray(labels, dtype=np.int64)


def conductance(adjacency: Matrix, labels: Labels) -> Floats:
    """For each group, the weight of its cut edges over the smaller of its volume and the rest's.

    It runs from 0, sealed off, to 1, which is also the value for a group with no edges or with all of them.
    A negative label marks a user in no group, who counts as part of the rest.
    """
    groups = int(labels.max(initial=-1)) + 1
    shifted = np.maximum(labels, -1) + 1
    source, target = shifted[rows(adjacency)], shifted[adjacency.indices]
    volume = np.bincount(source, adjacency.data, groups + 1)
    cut = np.bincount(source, adjacency.data * (source != target), groups + 1)
    smaller = np.minimum(volume, volume.sum() - volume)
    ratios: Floats = np.divide(cut, smaller, out=np.ones(groups + 1), where=smaller > 0)
    return ratios[1:]


def _is_symmetric(adjacency: Matrix, weighted: bool) -> bool:
    ours, mirrored = adjacency.sorted_indices(), adjacency.T.tocsr()
    parts = ("indptr", "indices", "data") if weighted else ("indptr", "indices")
    return all(np.array_equal(getattr(ours, part), getattr(mirrored, part)) for part in parts)


def _whole_numbers(weights: ArrayLike) -> Labels:
    """METIS takes positive integers only."""
    values = np.asarray(weights)
    if values.dtype.kind == "f" and not np.array_equal(values, np.rint(values)):
        values = np.rint(values * (_WEIGHT_STEPS / values.mean()))
    whole: Labels = np.maximum(values, 1).astype(np.int64, copy=False)
    return whole
