import ctypes
import sys

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array

from polarization.planted import camps, matrix
from viewpoints import InvalidOptionError
from viewpoints.graph.matrix import busiest_first, degrees, largest_component, major_components, subgraph, undirected
from viewpoints.graph.partition import conductance, metis


def test_undirected_sums_both_directions_and_drops_self_loops():
    endorsements = csr_array([[4, 2, 0], [1, 0, 0], [0, 0, 9]])
    assert undirected(endorsements).toarray().tolist() == [[0, 3, 0], [3, 0, 0], [0, 0, 0]]
    assert undirected(endorsements).nnz == 2
    assert endorsements[0, 0] == 4


def test_components_are_kept_by_size():
    graph = matrix(nx.disjoint_union_all(map(nx.path_graph, (3, 40, 1, 4))))
    graph.data = np.arange(1.0, graph.nnz + 1)
    for cut, expected in (largest_component, [*range(3, 43)]), (major_components, [*range(3, 43), *range(44, 48)]):
        kept, users = cut(graph)
        assert users.tolist() == expected
        assert (kept != subgraph(graph, users)).nnz == 0


@pytest.mark.parametrize("seed", range(8))
def test_major_components_and_the_order_by_degree_agree_with_networkx(seed):
    # From many small components, the busiest user not always in the largest, to one giant.
    graph = nx.gnm_random_graph(300, 100 + 40 * seed, seed=seed)
    parts = list(nx.connected_components(graph))
    major = {user for part in parts if len(part) >= max(2, 0.1 * max(map(len, parts))) for user in part}
    assert set(major_components(matrix(graph))[1]) == major

    order = sorted(graph, key=lambda user: -graph.degree[user])
    assert (busiest_first(matrix(graph)) != nx.to_scipy_sparse_array(graph, order)).nnz == 0


def test_sides_may_be_as_unequal_as_three_to_seven():
    graph = nx.disjoint_union(nx.complete_graph(32), nx.complete_graph(68))
    graph.add_edge(0, 99)
    assert sorted(np.bincount(metis(matrix(graph), 2, ufactor=400))) == [32, 68]
    assert min(np.bincount(metis(matrix(graph), 2, ufactor=30))) >= 48


def test_fractional_weights_decide_the_cut():
    ring = nx.cycle_graph(40)
    nx.set_edge_attributes(ring, {edge: 0.05 if edge in [(4, 5), (24, 25)] else 0.9 for edge in ring.edges}, "weight")
    labels = metis(csr_array(nx.to_scipy_sparse_array(ring)), 2, ufactor=200, weighted=True)
    assert np.flatnonzero(np.diff(labels)).tolist() == [4, 24]


@pytest.mark.parametrize("entries", [[[0, 1, 1], [0, 0, 1], [0, 0, 0]], [[1, 1, 0], [1, 0, 1], [0, 1, 0]]])
def test_what_would_crash_metis_is_refused(entries):
    with pytest.raises(InvalidOptionError, match="symmetric"):
        metis(csr_array(entries), 2)


def test_degenerate_graphs_get_labels_in_silence(capfd):
    rng = np.random.default_rng(0)
    for seed in range(400):
        users, k = int(rng.choice([1, 2, 5, 12, 20, 40])), int(rng.integers(1, 13))
        count = int(rng.integers(3 * users))
        ends = rng.integers(users, size=count), rng.integers(users if seed % 3 else 1, size=count)
        graph = undirected(csr_array((np.ones(count), ends), shape=(users, users)))
        weights = degrees(graph) if seed % 2 else None
        labels = metis(graph, k, ufactor=int(rng.choice([0, 400, 3000])), seed=seed, node_weights=weights)
        assert len(labels) == users
        assert set(labels) <= set(range(k))
    if sys.platform != "win32":
        ctypes.CDLL(None).fflush(None)
    assert capfd.readouterr() == ("", "")


def test_conductance_agrees_with_networkx():
    adjacency = undirected(camps(90))
    labels = np.random.default_rng(0).integers(-1, 3, 90)
    graph = nx.from_scipy_sparse_array(adjacency)
    expected = [nx.conductance(graph, set(np.flatnonzero(labels == group)), weight="weight") for group in range(3)]
    assert conductance(adjacency, labels) == pytest.approx(expected)
    assert conductance(adjacency, np.ones(90, int)).tolist() == [1, 1]
