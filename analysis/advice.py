"""One take and one model in; a verdict, the tuning and the passages that are off out.

Nothing is stored. The result holds all that its figure needs, but none of the sound.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from analysis.audio.take import Take
from analysis.descriptors.catalogue import Descriptor, look_up
from analysis.descriptors.description import describe_take, lacks
from analysis.descriptors.drawing import take_drawing
from analysis.descriptors.passages import OFF_CENTS, Judgement, judge, pitches
from analysis.descriptors.tuning import DEFAULT_TUNING, TuningSettings
from analysis.errors import EarpanelError, listed
from analysis.experiments import predict
from analysis.files.plain import plain
from analysis.learning.metrics import METRIC_TITLES
from analysis.learning.model import Model
from analysis.votes.wording import counted

CANNOT_TELL = "cannot tell"
# Any one or two notes lie on some grid of semitones, so tuning takes more than that to hear.
FEWEST_NOTES = 4
FEWEST_SECONDS = 1.5
NARROWEST_SEMITONES = 1.5


@dataclass(frozen=True, kw_only=True)
class Advice:
    verdict: str | None
    """The model's label, or its value as text; `CANNOT_TELL`; or None, without a model."""
    probability: float | None = None
    value: float | None = None
    reason: str | None = None
    """Why it cannot tell."""
    sentences: list[str]
    sung_seconds: float
    tuning_hz: float | None = None
    tuning_cents: float | None = None
    mean_error_cents: float | None = None
    against_score: bool = False
    passages: list[dict[str, Any]] = field(default_factory=list)
    """`start` and `end` in seconds, `cents` and `direction`, in order of time."""
    descriptors: dict[str, float | None] = field(default_factory=dict)
    drawing: dict[str, Any]
    """The pitch, the notes and their targets, as `take_drawing` gives them."""

    def to_dict(self) -> dict[str, Any]:
        return plain(self)

    def table(self) -> pd.DataFrame:
        """A row for each passage that is off, or one row if none is, each with the verdict."""
        whole = {"verdict": self.verdict, "probability": self.probability}
        whole |= {"tuning_hz": self.tuning_hz, "mean_error_cents": self.mean_error_cents}
        passages = self.passages or [dict.fromkeys(["start", "end", "cents", "direction"])]
        return pd.DataFrame([whole | passage for passage in passages])


def measured_by(model: Model) -> list[Descriptor]:
    """The model's descriptors. A model of the user's own columns cannot advise on a take."""
    entries = {name: look_up(name) for name in model.recipe.descriptors}
    if foreign := [name for name, entry in entries.items() if entry is None]:
        raise EarpanelError(
            f"The model learnt from {listed(foreign)}, which Earpanel cannot measure in a take."
        )
    return [entry for entry in entries.values() if entry]


def advise(take: Take, model: Model | None = None) -> Advice:
    needed = measured_by(model) if model else []
    seconds = float(take.contour.voiced.sum() * take.contour.step)
    heard: dict[str, Any] = {"sung_seconds": seconds, "drawing": take_drawing(take)}
    judgement = judge(take)
    if judgement is None or seconds < FEWEST_SECONDS or len(take.notes) < FEWEST_NOTES:
        reason = (
            f"there is too little singing ({counted(len(take.notes), 'note')} in {seconds:.1f} s); "
            f"it takes at least {FEWEST_NOTES} notes and {FEWEST_SECONDS} s"
        )
        return Advice(**heard, **_cannot_tell(reason))
    sets = {"intonation", *(entry.family for entry in needed)}
    settings = TuningSettings(bps=model.bps) if model and model.bps else DEFAULT_TUNING
    values = describe_take(take, sets=sets, settings=settings).values
    finding = _verdict(take, model, needed, values) if model else {"verdict": None, "sentences": []}
    mean_error = float(np.abs(judgement.errors).mean())
    finding["sentences"] += _tuning_sentences(judgement, mean_error) + _score_sentences(take)
    return Advice(
        **heard,
        **finding,
        tuning_hz=judgement.tuning_hz,
        tuning_cents=judgement.tuning_cents,
        mean_error_cents=mean_error,
        against_score=judgement.against_score,
        passages=heard["drawing"]["passages"],
        descriptors={name: value for name, value in values.items() if value is not None},
    )


def _cannot_tell(reason: str) -> dict[str, Any]:
    return {"verdict": CANNOT_TELL, "reason": reason, "sentences": [f"Cannot tell: {reason}."]}


def _verdict(
    take: Take, model: Model, needed: list[Descriptor], values: dict[str, float | None]
) -> dict[str, Any]:
    usual = np.isfinite(model.x).mean(axis=0) > 0.5
    for entry in np.array(needed)[usual]:
        if lacking := lacks(take, entry):
            return _cannot_tell(f"the model needs more than this take offers, as {lacking}")
    is_monotone = np.ptp(pitches(take.notes)) < NARROWEST_SEMITONES
    if is_monotone and not any(entry.needs_score for entry in needed):
        return _cannot_tell("the take stays on one pitch, which is in tune with itself")
    row = pd.DataFrame([{entry.name: values.get(entry.name) for entry in needed}], dtype=float)
    answer = predict(model, row).iloc[0]
    if answer.isna().any():
        return _cannot_tell("too few of the model's descriptors can be measured in this take")
    finding: dict[str, Any]
    if model.classes:
        finding = {"verdict": answer["label"], "probability": answer["probability"]}
        said = f"“{answer['label']}”, with a probability of {min(answer['probability'], 0.99):.2f}"
    else:
        finding = {"verdict": f"{answer['value']:.1f}", "value": answer["value"]}
        said = f"{answer['value']:.1f}; its clips scored {model.y.min():.1f} to {model.y.max():.1f}"
    return finding | {
        "sentences": [f"The model of {model.group} labels says {said}.", _trust(model)]
    }


def _trust(model: Model) -> str:
    quality = model.quality
    if not quality["better_than_chance"]:
        return "This model has not been shown to do better than chance, so do not rely on it."
    score = quality["score"]
    return (
        f"{METRIC_TITLES[quality['metric']]} on clips that it had not heard: "
        f"{score['value']:.2f} (95% interval {score['low']:.2f} to {score['high']:.2f})."
    )


def _tuning_sentences(judgement: Judgement, mean_error: float) -> list[str]:
    targets = "the score, in the take's key" if judgement.against_score else "its own semitones"
    tuning = (
        f"The take is tuned to A = {judgement.tuning_hz:.1f} Hz, and its notes are on average "
        f"{counted(round(mean_error), 'cent')} from {targets}."
    )
    count = len(judgement.passages())
    if not count:
        return [tuning, f"No note is {OFF_CENTS:.0f} cents or more off."]
    worst = judgement.worst_passage()
    which = "One passage is off:" if count == 1 else f"{count} passages are off. The worst is"
    return [
        tuning,
        f"{which} {abs(worst.cents):.0f} cents {worst.direction}, from {worst.start:.1f} to "
        f"{worst.end:.1f} s.",
    ]


def _score_sentences(take: Take) -> list[str]:
    """Faults that no passage shows, since a note that was not sung is off by no cents."""
    if (aligned := take.alignment) is None:
        return []
    sentences = []
    if len(aligned.notes) < len(aligned.score):
        sentences.append(
            f"Only {len(aligned.notes):,} of the score's {len(aligned.score):,} notes were heard."
        )
    if extra := aligned.inserted:
        which = (
            "One note is not in the score:"
            if len(extra) == 1
            else (f"{len(extra):,} notes are not in the score. The first is")
        )
        sentences.append(f"{which} at {extra[0].onset:.1f} s.")
    return sentences
