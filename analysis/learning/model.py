"""A trained model and its file.

The file is JSON, and holds what the model learnt from, not code or a library's internals. Loading
fits it again, and stored predictions reveal whether that gave the same model.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.files.plain import plain
from analysis.files.reading import place, read_content
from analysis.learning.dataset import Dataset
from analysis.learning.evaluation import Evaluation
from analysis.learning.fitting import fit
from analysis.learning.learners.registry import single_learner
from analysis.learning.learners.training import Predictor
from analysis.learning.metrics import METRIC_TITLES
from analysis.learning.recipe import Recipe

FORMAT = "earpanel-model"
FORMAT_VERSION = 1
CHECKED_CLIPS = 20
TOLERANCE = 1e-3


@dataclass(frozen=True, eq=False)
class Model:
    recipe: Recipe
    group: str
    classes: list[str]
    """Empty for a scale."""
    versions: dict[str, Any]
    """Of the descriptors that Earpanel measures itself."""
    bps: int | None
    """The bins a semitone of its tuning descriptors, if it has any."""
    x: np.ndarray
    y: np.ndarray
    performers: np.ndarray
    quality: dict[str, Any]
    """Its cross-validated `metric`, `score`, `better_than_chance` and `sentences`."""

    @cached_property
    def _predictor(self) -> Predictor:
        learner = single_learner(self.recipe.classifiers, scale=not self.classes)[1]
        return fit(learner, self.x, self.y, self.performers, self.recipe.seed)

    def predict(self, descriptors: pd.DataFrame) -> pd.DataFrame:
        """`clip, label, probability`, or `clip, value` for a scale.

        A clip gets no answer if it lacks more than half of what a usual training clip has.
        """
        if absent := [name for name in self.recipe.descriptors if name not in descriptors]:
            raise EarpanelError(
                f"{place(descriptors)}: the model needs the columns {listed(absent)}."
            )
        x = np.ascontiguousarray(descriptors[list(self.recipe.descriptors)], dtype=float)
        known = 2 * np.isfinite(x).sum(axis=1) >= np.median(np.isfinite(self.x).sum(axis=1))
        said = self._predictor(x)
        answers = pd.DataFrame(
            {"label": np.array(self.classes)[said.argmax(axis=1)], "probability": said.max(axis=1)}
            if self.classes
            else {"value": said[:, 0].clip(self.y.min(), self.y.max())}
        )
        answers = answers.where(pd.Series(known), axis=0)
        answers.insert(0, "clip", descriptors.index)
        return answers

    def to_dict(self) -> dict[str, Any]:
        return plain(
            {
                "format": FORMAT,
                "format_version": FORMAT_VERSION,
                "recipe": self.recipe.to_dict(),
                "group": self.group,
                "classes": self.classes,
                "versions": self.versions,
                "bps": self.bps,
                "quality": self.quality,
                "training": {"x": self.x, "y": self.y, "performers": self.performers},
                "check": self._predictor(self.x[:CHECKED_CLIPS]),
            }
        )

    def to_json(self) -> str:
        return json.dumps(self.to_dict()) + "\n"

    @classmethod
    def from_dict(cls, record: Mapping[str, Any], *, name: str = "The model") -> "Model":
        if not isinstance(record, Mapping) or record.get("format") != FORMAT:
            raise EarpanelError(f"{name}: this is not a model that “earpanel train” wrote.")
        if record.get("format_version") != FORMAT_VERSION:
            raise EarpanelError(
                f"{name}: the model's format is version {record.get('format_version')}, and this "
                f"Earpanel reads version {FORMAT_VERSION}."
            )
        try:
            model = cls._read(record)
            said = model._predictor(model.x[:CHECKED_CLIPS])
            check = np.array(record["check"], dtype=float)
            same = said.shape == check.shape and np.allclose(said, check, atol=TOLERANCE)
        except (EarpanelError, ArithmeticError, LookupError, TypeError, ValueError) as error:
            raise EarpanelError(f"{name}: the model is damaged ({error}).") from error
        if not same:
            raise EarpanelError(
                f"{name}: the model no longer gives the predictions that it was saved with. The "
                "file was edited, or the software has changed. Train it again."
            )
        return model

    @classmethod
    def _read(cls, record: Mapping[str, Any]) -> "Model":
        recipe, training = Recipe.from_dict(record["recipe"]), record["training"]
        classes = [str(label) for label in record["classes"]]
        x, y = (np.array(training[part], dtype=float) for part in "xy")
        performers = np.unique(np.array(training["performers"], dtype=int), return_inverse=True)[1]
        shapes = (len(x), len(recipe.descriptors)), (len(x), len(classes) or 1), (len(x),)
        if (x.shape, y.shape, performers.shape) != shapes:
            raise ValueError("its tables differ in size")
        if not np.isfinite(y).all():
            raise ValueError("a label is missing")
        return cls(
            recipe=recipe,
            group=str(record["group"]),
            classes=classes,
            versions=dict(record["versions"]),
            bps=None if record["bps"] is None else int(record["bps"]),
            x=x,
            y=y,
            performers=performers,
            quality=_read_quality(record["quality"]),
        )


def _read_quality(quality: Mapping[str, Any]) -> dict[str, Any]:
    if quality["metric"] not in METRIC_TITLES:
        raise ValueError(f"there is no metric {quality['metric']!r}")
    ends = [quality["score"][key] for key in ("value", "low", "high")]
    if quality["better_than_chance"] and not all(isinstance(end, int | float) for end in ends):
        raise ValueError("its score is not a number")
    return dict(quality)


def trained(
    dataset: Dataset, evaluation: Evaluation, versions: dict[str, Any], bps: int | None
) -> Model:
    """The model of all the clips, with the scores that its recipe had on clips held out."""
    [side], [result] = dataset.sides, evaluation.results
    metric = evaluation.data["metric"]
    quality = {
        "metric": metric,
        "score": result["intervals"][metric],
        "better_than_chance": result["skill"].significant,
        "sentences": evaluation.sentences,
    }
    recipe = Recipe.from_dict(evaluation.recipe)
    return Model(
        recipe,
        side.name,
        dataset.classes,
        versions,
        bps,
        dataset.x,
        side.y,
        dataset.performers,
        quality,
    )


def read_model(path: Path | str) -> Model:
    try:
        record = json.loads(read_content(path, str(path)))
    except (ValueError, RecursionError) as error:
        raise EarpanelError(f"{path}: this is not a model that “earpanel train” wrote.") from error
    return Model.from_dict(record, name=str(path))
