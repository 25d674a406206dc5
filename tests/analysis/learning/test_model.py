import json

import numpy as np
import pytest

from analysis.descriptors.tuning import tuning_names
from analysis.errors import EarpanelError
from analysis.experiments import predict, train
from analysis.learning.learners.registry import CLASSIFIERS
from analysis.learning.model import Model, read_model
from analysis.learning.recipe import Recipe
from tests.simulated_study import study

NEW, _ = study(performers=40, each=1, seed=1)


def trained(*classifiers, **design):
    recipe = Recipe(classifiers=classifiers, repeats=1, folds=2)
    return train(*study(**design), group="expert", recipe=recipe)[0]


@pytest.fixture(scope="module")
def model():
    return trained()


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_saved_model_says_the_same(name, tmp_path):
    model = trained(name)
    (tmp_path / "model.json").write_text(model.to_json())
    assert predict(read_model(tmp_path / "model.json"), NEW).equals(predict(model, NEW))


def test_new_clips_get_their_true_labels_whatever_the_order_of_columns(model):
    answers = predict(model, NEW[NEW.columns[::-1]])
    assert list(answers) == ["clip", "label", "probability"]
    assert ((answers["label"] == "good") == (NEW["pitch"] > 0)).mean() > 0.85
    assert answers["probability"].between(0.5, 1).all()


def test_a_scale_gets_values_within_the_range_that_was_rated():
    model = trained(cuts=None)
    assert np.corrcoef(predict(model, NEW)["value"], NEW["pitch"])[0, 1] > 0.95
    assert predict(model, NEW.assign(pitch=99))["value"].max() <= model.y.max()


def test_a_clip_without_descriptors_gets_no_answer(model):
    table = NEW.copy()
    table.iloc[0, 2:] = np.nan
    assert predict(model, table)["label"].isna().tolist() == [True] + [False] * 39


def test_a_missing_column_is_named(model):
    with pytest.raises(EarpanelError, match="needs the columns “tone”"):
        predict(model, NEW.drop(columns="tone"))


def test_the_file_names_no_clip_performer_or_rater(model):
    assert not any(name in model.to_json() for name in ("clip0", "singer", "expert0"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "other"}, "not a model"),
        ({"format_version": 2}, "format is version 2"),
        ({"check": [[0.5, 0.5]] * 20}, "no longer gives"),
        ({"check": []}, "no longer gives"),
        ({"classes": ["one"]}, "damaged"),
        ({"training": {}}, "damaged"),
        ({"quality": {}}, "damaged"),
        ({"recipe": {"classifiers": ["os.system"]}}, "damaged"),
    ],
)
def test_a_changed_file_is_refused(model, change, message):
    with pytest.raises(EarpanelError, match=message):
        Model.from_dict(json.loads(model.to_json()) | change)


def test_descriptors_of_another_version_are_refused(model):
    stale = Model.from_dict(model.to_dict() | {"versions": {"note_error": 0}})
    with pytest.raises(EarpanelError, match="another version of “note_error”"):
        predict(stale, NEW)


def test_an_outline_with_other_bins_is_refused():
    table, votes = study()

    def described(bps):
        shares = np.random.default_rng(0).dirichlet(np.ones(bps), len(table))
        return table[["clip"]].assign(**dict(zip(tuning_names(bps), shares.T, strict=False)))

    model, _ = train(described(7), votes, recipe=Recipe(repeats=1))
    with pytest.raises(EarpanelError, match="--bps 7"):
        predict(model, described(10))
