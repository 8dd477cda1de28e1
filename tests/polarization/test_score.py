import math
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import block_diag, csr_array

from polarization.planted import camps, matrix
from viewpoints import InvalidOptionError
from viewpoints.graph import polarization as scoring
from viewpoints.graph.matrix import undirected
from viewpoints.graph.nulls import NullModel
from viewpoints.graph.polarization import judge, polarization
from viewpoints.subtopics import without_flukes


def read(path):
    edges = pd.read_csv(path, dtype=str)
    codes, users = pd.factorize(pd.concat([edges["source"], edges["target"]]))
    return csr_array((np.ones(len(edges)), tuple(codes.reshape(2, -1))), shape=(len(users),) * 2)


@pytest.mark.parametrize(("users", "per_user"), [(60, 4), (80, 30), (400, 1.5), (400, 10), (4000, 2)])
@pytest.mark.parametrize(("crossing", "expected"), [(0.02, True), (0.5, False)])
def test_the_answer_holds_across_sizes_and_densities(users, per_user, crossing, expected):
    graph = camps(users, per_user, crossing, first=0.6)
    score = polarization(graph, draws=15)
    assert score.polarized is expected
    assert score.verdict.startswith("Polarized" if expected else "Not polarized")
    assert score.normalized == pytest.approx(score.raw - np.mean(score.null_draws))
    assert score.interval[0] < score.normalized < score.interval[1]
    assert judge(graph).polarized is expected


def test_camps_in_separate_components_are_polarized():
    graph = csr_array(block_diag([camps(300, crossing=0.5), camps(150, crossing=0.5, seed=1)]))
    score, paper = polarization(graph, draws=10), polarization(graph, draws=10, method="paper")
    assert (score.polarized, paper.polarized) == (True, False)
    assert paper.users <= 300 < score.users == score.connected_users


def test_the_audiences_of_two_viral_posts_are_not_camps():
    score = polarization(matrix(nx.disjoint_union(nx.star_graph(200), nx.star_graph(150))), draws=10)
    assert (score.raw, score.normalized, score.polarized) == (1, 0, False)
    assert "so sparse" in score.verdict


@pytest.mark.parametrize("audience", [300, 3000])
@pytest.mark.parametrize(("crossing", "expected"), [(0.02, True), (0.5, False)])
def test_a_viral_post_neither_hides_camps_nor_makes_them(audience, crossing, expected):
    graph = block_diag([matrix(nx.star_graph(audience)), camps(400, crossing=crossing)], format="lil")
    graph[-20:, 0] = 1
    score = polarization(csr_array(graph), draws=10)
    assert score.polarized is judge(csr_array(graph)).polarized is expected
    assert (score.viral_audience, "viral account" in score.verdict) == (audience * expected, expected)


def test_the_verdict_says_when_most_users_are_in_islands():
    graph = csr_array(block_diag([camps(100), *[matrix(nx.path_graph(2))] * 100]))
    assert "100 of 300 users" in polarization(graph, draws=5).verdict


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize(
    "graph",
    [
        csr_array((0, 0)),
        csr_array((50, 50)),
        csr_array(np.eye(50)),
        matrix(nx.path_graph(2)),
        matrix(nx.star_graph(5)),
        matrix(nx.disjoint_union_all([nx.path_graph(3)] * 200)),
    ],
    ids=["no users", "no edges", "self-loops only", "two users", "small star", "dust"],
)
def test_a_graph_too_small_to_judge_gets_no_number(graph, method):
    score = polarization(graph, method=method, measures=["all"])
    assert (score.polarized, score.raw, score.null, score.normalized, score.interval) == (None,) * 5
    assert score.verdict.startswith("Too small to judge")


@pytest.mark.parametrize("null", ["dk2", "dk1"])
@pytest.mark.parametrize("graph", [nx.star_graph(300), nx.complete_graph(40), nx.complete_bipartite_graph(3, 60)])
def test_graphs_that_degrees_alone_explain_are_calm_and_finite(graph, null):
    score = polarization(matrix(graph), draws=8, null=null, measures=["all"])
    assert score.polarized is False
    assert all(math.isfinite(end) for each in score.measures.values() for end in each.interval)


def test_the_papers_method_scores_one_split_against_its_threshold():
    score = polarization(matrix(nx.barbell_graph(5, 0)), method="paper")
    assert score.raw == pytest.approx(0.923077, abs=1e-6)
    assert (score.threshold, len(score.null_draws), list(score.measures)) == (0.04, 50, ["adaptive_ei"])


def test_other_measures_share_the_draws_and_change_nothing():
    plain, full = polarization(camps(), draws=6), polarization(camps(), draws=6, measures=["all"])
    assert replace(full, measures=plain.measures) == plain
    assert [len(each.null_draws) for each in full.measures.values()] == [6] * 6
    assert all(full.measures[name].interval[0] > 0 for name in ("ei", "modularity", "random_walk", "dipole"))


def test_the_seed_decides_the_result_and_repeat_endorsements_do_not():
    first = polarization(camps(), draws=5, seed=1)
    assert polarization(csr_array(3 * camps().T), draws=5, seed=1) == first
    assert polarization(camps(), draws=5, seed=2).null != first.null


def test_a_huge_graph_needs_fewer_draws_unless_they_are_asked_for(monkeypatch):
    monkeypatch.setattr(scoring, "_ALL_DRAWS_UP_TO_EDGES", 1000)
    graph = matrix(nx.random_partition_graph([1000, 1000], 0.02, 0.0005, seed=0))
    assert polarization(graph, workers=1).draws < 50
    assert polarization(graph, workers=1, draws=13).draws == 13


def test_the_split_of_a_huge_graph_finds_camps_and_only_camps(monkeypatch):
    divided, calm = camps(6000, 5), camps(6000, 5, crossing=0.5)
    by_metis = polarization(divided, draws=3, workers=1)
    monkeypatch.setattr(scoring, "_METIS_UP_TO_EDGES", 1000)
    huge = polarization(divided, draws=3, workers=1)
    assert huge.polarized
    assert huge.raw == pytest.approx(by_metis.raw, abs=0.05)
    assert polarization(calm, draws=5, workers=1).normalized == pytest.approx(0, abs=0.04)
    lopsided = undirected(matrix(nx.random_partition_graph([1800, 200], 0.02, 0.0005, seed=0)))
    assert scoring._split_huge(lopsided, np.random.default_rng(0)).mean() in (0.3, 0.7)


def test_judge_stops_early_when_the_answer_is_clear():
    assert judge(camps(2000, 5)).draws == 3


def test_a_marginal_yes_among_many_calm_subtopics_is_withdrawn():
    yes, no, tiny = (polarization(graph, draws=5) for graph in (camps(), camps(crossing=0.5), camps(6)))
    marginal, calm = replace(yes, p_value=0.02), replace(no, p_value=0.5)
    assert [each.polarized for each in without_flukes([marginal, yes, tiny])] == [True, True, None]
    assert [each.polarized for each in without_flukes([marginal, yes, *[calm] * 8])[:3]] == [False, True, False]


@pytest.mark.parametrize(
    "option", [{"method": "best"}, {"draws": 1}, {"draws": 10**9}, {"null": "dk3"}, {"measures": ["x"]}, {"seed": -1}]
)
def test_bad_options_are_refused_even_on_an_empty_graph(option):
    with pytest.raises(InvalidOptionError):
        polarization(csr_array((0, 0)), **option)


def test_the_midterms_score_as_with_networkx(shared):
    score = polarization(read(shared / "data/sides/us-midterms-2010/edges.csv"))
    assert score.raw == pytest.approx(0.970, abs=0.005)
    assert score.interval[0] < 0.970 - 0.505 < score.interval[1]
    assert score.polarized


def test_shuffles_of_real_graphs_score_about_zero(shared):
    rng, paths = np.random.default_rng(0), sorted((shared / "data/topics").glob("*_p3.csv"))[::2]
    scores = [polarization(NullModel.of(undirected(read(path))).draw(rng), draws=10) for path in paths]
    assert abs(np.mean([each.normalized for each in scores])) < 0.015
    assert np.mean([each.polarized for each in scores]) <= 0.05
