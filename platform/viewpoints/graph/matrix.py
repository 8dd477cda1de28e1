"""The sparse matrices that every graph function takes, and the ways to cut them down.

`endorsements` is directed: [i, j] is how often user i endorsed user j.
`adjacency` is symmetric and has no self-loops.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

Matrix: TypeAlias = csr_array
Indices: TypeAlias = NDArray[np.int64]
Labels: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]

MAJOR_SHARE = 0.1
"""A component is major when it has at least this share of the users of the largest one."""
VIRAL_SHARE = 0.15
"""An account is viral when this share of the users is tied to it and to nobody else."""


def undirected(endorsements: Matrix) -> Matrix:
    """Sum the counts of both directions, and drop self-loops."""
    adjacency = csr_array(endorsements + endorsements.T)
    adjacency.sum_duplicates()
    if adjacency.diagonal().any():
        adjacency.data[rows(adjacency) == adjacency.indices] = 0
    adjacency.eliminate_zeros()
    return adjacency


def degrees(adjacency: Matrix) -> Indices:
    """How many neighbours each user has, whatever the weights."""
    return np.asarray(np.diff(adjacency.indptr), np.int64)


def rows(adjacency: Matrix) -> Indices:
    """The row of each stored entry, as `adjacency.indices` is its column."""
    return np.repeat(np.arange(adjacency.shape[0]), degrees(adjacency))


def subgraph(adjacency: Matrix, users: Indices) -> Matrix:
    """The graph among the given users, in their order."""
    return adjacency[users][:, users]


def busiest_first(adjacency: Matrix) -> Matrix:
    """The same graph with its users in order of falling degree, which suits the processor's caches."""
    ordered = subgraph(adjacency, np.argsort(-degrees(adjacency), kind="stable"))
    ordered.sort_indices()
    return ordered


def largest_component(adjacency: Matrix) -> tuple[Matrix, Indices]:
    """The largest connected component and its users. On a tie, the one with the earliest user."""
    component = components(adjacency)
    sizes = np.bincount(component)[component]
    return _whole_components(adjacency, component == component[sizes.argmax()] if len(sizes) else sizes > 0)


def major_components(adjacency: Matrix) -> tuple[Matrix, Indices]:
    """The components of a size comparable to the largest, and their users.

    Camps that never endorse each other lie in separate components, so the largest alone would hide the divide.
    """
    if adjacency.nnz:
        # Most graphs have one giant component, and a search from the busiest user finds it three times as fast.
        giant = np.zeros(adjacency.shape[0], bool)
        giant[breadth_first_order(adjacency, degrees(adjacency).argmax(), return_predecessors=False)] = True
        if np.count_nonzero(~giant) < MAJOR_SHARE * np.count_nonzero(giant):
            return _whole_components(adjacency, giant)
    component = components(adjacency)
    sizes = np.bincount(component)
    return _whole_components(adjacency, (sizes >= max(2, MAJOR_SHARE * sizes.max(initial=0)))[component])


def without_viral_audiences(adjacency: Matrix) -> Matrix:
    """Drop the users whose only tie is to a viral account. If there are none, the result is `adjacency` itself."""
    for _ in range(10):  # With the largest audiences gone, the next ones can dominate.
        major, users = major_components(adjacency)
        leaves = np.flatnonzero(degrees(major) == 1)
        account = major.indices[major.indptr[leaves]]
        audience = leaves[np.bincount(account)[account] > VIRAL_SHARE * len(users)]
        if not len(audience):
            break
        adjacency = subgraph(adjacency, np.delete(np.arange(adjacency.shape[0]), users[audience]))
    return adjacency


def components(adjacency: Matrix) -> Labels:
    """The number of each user's connected component."""
    # In a symmetric matrix the strong components are the connected ones, and SciPy needs no transpose for them.
    labels: Labels = connected_components(adjacency, connection="strong")[1].astype(np.int64)
    return labels


def _whole_components(adjacency: Matrix, kept: Mask) -> tuple[Matrix, Indices]:
    """Faster than `subgraph`, since no edge leaves the kept users."""
    users = np.flatnonzero(kept)
    if len(users) == len(kept):
        return adjacency, users
    index, degree = adjacency.indices.dtype, degrees(adjacency)
    entries = np.repeat(kept, degree)
    indices = (np.cumsum(kept, dtype=index) - 1).take(adjacency.indices[entries])
    indptr = np.append(0, np.cumsum(degree[users])).astype(index)
    return csr_array((adjacency.data[entries], indices, indptr), shape=(len(users),) * 2), users
