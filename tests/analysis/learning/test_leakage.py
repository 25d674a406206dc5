"""Nothing that a model learns may come from the clips, or the performers, that test it."""

import numpy as np
import pandas as pd
import pytest

from analysis.experiments import evaluate, explain
from analysis.learning.fitting import Lesson, cross_predict
from analysis.learning.learners.registry import CLASSIFIERS
from analysis.learning.recipe import Recipe
from tests.simulated_study import labelled


def voices(seed, *, performers=30, each=4, descriptors=30):
    """Descriptors that tell who is singing and nothing else, and a coin's toss for each singer."""
    random = np.random.default_rng(seed)
    who = np.repeat(np.arange(performers), each)
    x = random.normal(size=(performers, descriptors))[who]
    table = pd.DataFrame(x + 0.05 * random.normal(size=x.shape)).add_prefix("d")
    table = table.assign(clip=[f"c{n}" for n in range(len(who))], performer=who)
    return table, np.array(["bad", "good"])[random.permutation(performers) % 2][who]


def test_knowing_the_voice_passes_for_skill_only_in_plain_folds():
    table, labels = voices(0)
    grouped, plain = (
        evaluate(table, labelled(table, labels), recipe=Recipe(repeats=1, group_by=by))
        for by in (None, "none")
    )
    assert not grouped.headline[0]["better_than_chance"]
    assert not grouped.data["optimistic"]
    assert plain.headline[0]["value"] > 0.85
    assert plain.data["optimistic"]
    assert "optimistic" in plain.sentences[-1]


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_folds_labels_and_other_clips_do_not_touch_a_clips_prediction(name):
    random = np.random.default_rng(0)
    x, y = np.exp(random.normal(size=(40, 3))), np.eye(2)[np.arange(40) // 2 % 2]
    folds = (np.arange(40) % 2)[None]

    def said():
        return cross_predict(x, [Lesson(CLASSIFIERS[name], y)], np.arange(40), folds, seed=0)

    before = said()[0, 0, 0]
    x[2::2] *= 50
    y[::2] = y[::2, ::-1]
    assert said()[0, 0, 0].tolist() == before.tolist()


def test_a_subset_picked_from_noise_looks_good_only_on_the_clips_that_picked_it():
    wrappers = []
    for seed in range(4):
        table, labels = voices(seed, performers=40, each=1, descriptors=150)
        wrappers.append(explain(table, labelled(table, labels), recipe=Recipe(folds=4)).subsets[-1])
    assert np.mean([subset["unnested_accuracy"] for subset in wrappers]) > 0.75
    assert np.mean([subset["accuracy"] for subset in wrappers]) < 0.6
    assert not any(subset["skill"].significant for subset in wrappers)


def test_forward_selection_on_noise_reaches_only_what_shuffled_labels_do():
    table, _ = voices(0, performers=80, each=1, descriptors=46)
    report = explain(table, labelled(table, np.random.default_rng(1).normal(size=80).round(2)))
    last = report.forward_selection[-1]
    assert last["adjusted_r_squared"] > 0.2
    assert last["shuffled_r_squared"] == pytest.approx(0.33, abs=0.1)
    assert last["nested_r_squared"] < 0.05
    assert not any(row["significant"] for row in report.ranking)


@pytest.mark.parametrize("scale", [False, True])
def test_labels_that_are_noise_are_rarely_called_predictable(scale):
    claims = 0
    for seed in range(25):
        table, labels = voices(seed, performers=10, descriptors=5)
        values = np.repeat(np.random.default_rng(seed + 99).normal(size=10).round(2), 4)
        report = evaluate(table, labelled(table, values if scale else labels))
        claims += report.headline[0]["better_than_chance"]
    assert claims <= 2


def test_a_source_that_gives_the_label_away_is_shown_beside_the_model():
    table, labels = voices(0)
    table["d0"] += 3 * (labels == "bad")
    clips = table[["clip"]].assign(site=np.where(labels == "bad", "web", "studio"), gold=labels)
    report = evaluate(table, labelled(table, labels), clips=clips, recipe=Recipe(repeats=1))
    assert report.baselines["metadata"]["balanced_accuracy"] == 1
    assert report.baselines["metadata"]["columns"] == ["site"]
    assert "it may have learnt only that" in report.sentences[1]


def test_a_performer_is_one_person_in_any_letter_case():
    table, labels = voices(0, performers=6, each=2)
    table["performer"] = [*"aAbBcCdDeE", None, None]
    assert evaluate(table, labelled(table, labels)).data["units"] == 7
