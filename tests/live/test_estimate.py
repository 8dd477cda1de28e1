import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, r2_score

from live.streams import activity, edges, posts
from viewpoints.errors import InvalidOptionError, NotEnoughDataError, UnreadableInputError
from viewpoints.estimate import training
from viewpoints.estimate.estimator import estimate
from viewpoints.estimate.model import fitted, folds
from viewpoints.estimate.sampling import StoredSource
from viewpoints.graph.polarization import polarization


@pytest.mark.parametrize("camps", [1, 2])
def test_equally_dense_topics_are_told_apart_by_their_camps(camps):
    topic = activity(edges(20_000, camps=camps, users=2000))
    found, full = estimate(StoredSource(topic), 40), polarization(topic.projection(), draws=5)
    assert found.polarized == full.polarized == (camps == 2)
    assert abs(found.score - full.normalized) < max(abs(found.naive - full.normalized), 0.05)
    assert found.interval[0] < found.score < found.interval[1]
    assert not found.exact


def test_sampling_stops_when_settled_or_at_the_budget():
    source = StoredSource(activity(edges(20_000, camps=2, users=2000)))
    settled = estimate(source)
    assert settled.settled
    assert settled.steps["moments"].tolist() == [10, 20, 40, 80, 160, 320][: len(settled.steps)]

    short = estimate(source, budget=1)
    assert (short.settled, short.moments, short.naive) == (False, 1, None)
    assert short.verdict.startswith("Not settled")


def test_a_sample_of_everything_gives_the_full_score():
    topic = activity(edges(700, camps=2, users=60))
    found, full = estimate(StoredSource(topic), 320), polarization(topic.projection())
    assert (found.exact, found.score, found.polarized) == (True, full.normalized, full.polarized)


def test_a_strange_sample_is_flagged():
    star = pd.DataFrame({"source": [f"u{number}" for number in range(5000)], "target": "hub"})
    found = estimate(StoredSource(activity(star)), 10)
    assert found.unfamiliar
    assert "unlike" in str(found)


def test_an_unfamiliar_sample_must_be_settled_twice():
    steps = estimate(StoredSource(activity(edges(30_000, camps=2, users=150))))
    assert (bool(steps.unfamiliar), steps.polarized, steps.moments) == (True, True, 20)
    assert steps.steps["probability"].min() >= 0.9


def test_bad_input():
    source = StoredSource(activity(pd.DataFrame({"user": ["a", "b"], "text": ["hello there", "good morning"]})))
    with pytest.raises(NotEnoughDataError, match="nobody endorsed"):
        estimate(source, 10)
    for options in ({"confidence": 2}, {"budget": 0}, {"moments": 0}, {"seed": -1}):
        with pytest.raises(InvalidOptionError):
            estimate(source, **options)


def test_a_file_that_is_no_table_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("source,target\na,b\n")
    with pytest.raises(UnreadableInputError, match="not a training table"):
        fitted(tmp_path / "a.csv")
    with pytest.raises(UnreadableInputError, match="Cannot read"):
        fitted(tmp_path / "missing.csv")


def test_twins_share_a_group():
    numbers = lambda *span: np.arange(*span, dtype=np.uint64)  # noqa: E731
    pairs = {"tax_p1": numbers(100), "tax_p2": numbers(200, 300), "vat": numbers(210, 260), "rent": numbers(50, 150)}
    assert training.groups(pairs) == {"tax_p1": "tax_p1", "tax_p2": "tax_p1", "vat": "tax_p1", "rent": "rent"}


def test_no_topic_of_the_shipped_table_is_in_two_folds():
    table = training.read_table()
    table["fold"] = np.argmax(folds(table, 10), axis=0)
    real = table[table["source"] != "synthetic"]
    assert real["fold"].nunique() == 10
    assert real.groupby(real["topic"].str[:-3])["fold"].nunique().max() == 1
    assert real[real["topic"].isin(["NATIONAL_p1", "kokoomus_p3"])]["fold"].nunique() == 1


def test_the_forest_meets_its_targets_on_unseen_topics(evaluated):
    overall = evaluated.overall.set_index("estimator")
    assert overall.loc["forest", "f"] >= max(0.85, overall.loc["forest", "f_always_yes"])
    assert 0.85 <= overall.loc["forest", "coverage"] <= 0.95
    savings = evaluated.savings[evaluated.savings["topics"] >= 10]
    assert len(savings) == 3
    assert (savings["forest_moments"] <= savings["moments"] / 4).all()


def test_scores_agree_with_scikit_learn(evaluated):
    rows = evaluated.predictions.query("estimator == 'forest' and moments == 10")
    sizes = training.read_table().groupby("topic")["size"].first()
    trials = [trial for _, trial in rows[rows["topic"].map(sizes) >= 4000].groupby("trial")]
    ours = evaluated.scores.query("estimator == 'forest' and moments == 10").iloc[0]
    assert len(trials) == 10
    assert ours["f"] == pytest.approx(np.mean([f1_score(t["polarized"], t["predicted_polarized"]) for t in trials]))
    assert ours["r2"] == pytest.approx(np.mean([r2_score(t["true"], t["predicted"]) for t in trials]))


@pytest.mark.parametrize("topic", ["FINNS_p3", "talous_p2"])
def test_the_shipped_table_is_what_the_code_gives_today(shared, topic):
    """If this fails, the score or a feature has changed: run scripts/training_table.py."""
    script, file = (
        runpy.run_path(Path(__file__).parents[2] / "scripts/training_table.py"),
        shared / f"data/topics/{topic}.csv",
    )
    fresh = training.training_table([(topic, script["read_topic"](file), None)], trials=1)
    assert fresh["true"][0] == polarization(activity(file).projection()).normalized
    shipped = training.read_table().query("topic == @topic and source == 'topic' and trial == 0")
    numbers = [name for name in shipped.select_dtypes("number") if name != "hours"]
    np.testing.assert_allclose(fresh[numbers], shipped[numbers], rtol=0.01)


def test_commands_estimate_retrain_and_evaluate(archive, command, name, tmp_path):
    topics = [f"{name}-{letter}x" for letter in "abcdef"]
    for seed, topic in enumerate(topics):
        archive.load(topic, posts(700, camps=1 + seed % 2, seed=seed))
        archive[topic].describe(genre="politics" if seed < 3 else "sport")
    file, chart = tmp_path / "mine.csv", tmp_path / "chart.html"

    shown = command("estimate", topics[1], "--moments", 5)
    assert "chance that the topic is polarized" in shown.stdout
    assert "unrelated groups: 6." in command("estimator", "train", file, *topics, "--trials", 1).stdout
    assert "--overwrite" in command("estimator", "train", file).stderr
    assert {"url_ratio", "hashtag_ratio", "vocal_minority", "genre: sport"} <= set(fitted(file, alone=True).features)

    found = json.loads(command("estimate", topics[1], "--moments", 10, "--table", file, "--json").stdout)
    assert (found["polarized"], found["sampling"], found["moments"]) == (True, "moments", 10)
    tested = json.loads(
        command("estimator", "evaluate", "--table", file, "--max-share", 3, "--json", "--chart", chart).stdout
    )
    assert (tested["covered_unit"], tested["folds"], tested["overall"][0]["topics"]) == ("hours", 6, 6)
    assert "Hours covered" in chart.read_text()
