"""A standing as the rater's API tells it. Nothing here may show which file a clip is, or that a
trial is gold or a repeat.
"""

from typing import Any

from django.urls import reverse

from analysis.trials import headphones
from annotate.listening import recruiters, steps
from annotate.listening.models import Rater, Slot, Trial
from annotate.listening.standing import OpenTrial, Standing

RETRY_SECONDS = 5


def describe(standing: Standing, *, origin: str, sounds: str) -> dict[str, Any]:
    """`sounds` is the path under which each slot's token is its address."""
    rater = standing.rater
    reply: dict[str, Any] = {
        "state": standing.state,
        "answered": rater.answered - rater.trained,
        "edition": rater.group.study.edition,
        "trials": [_trial(each, origin + sounds) for each in standing.trials],
    }
    if standing.step:
        reply["step"] = {"name": standing.step, **_step_details(rater, standing.step, origin)}
    elif standing.state == "waiting":
        reply["retry_after"] = RETRY_SECONDS
    elif standing.state != "rating":
        reply |= {"outcome": rater.outcome, "stopped": rater.stopped}
        if way_back := recruiters.way_back(rater):
            reply["return"] = way_back
    return reply


def _trial(shown: OpenTrial, sounds: str) -> dict[str, Any]:
    trial = shown.trial
    told: dict[str, Any] = {
        "id": trial.token,
        "clips": [{"url": f"{sounds}{slot.token}/"} for slot in shown.clips],
    }
    if shown.slots[0].position == Slot.REFERENCE:
        told["reference"] = {"url": f"{sounds}{shown.slots[0].token}/"}
    if len(images := {slot.image for slot in shown.clips}) == 1 and images != {""}:
        told["image"] = {"url": f"{sounds}{shown.clips[0].token}/image/"}
    if trial.purpose == Trial.Purpose.TRAINING:
        told["training"] = {"answers": trial.expected, "feedback": trial.feedback}
    return told


def _step_details(rater: Rater, step: str, origin: str) -> dict[str, Any]:
    if step == Rater.Step.VOLUME:
        return {"url": origin + reverse("volume-sound")}
    if step == Rater.Step.HEADPHONES:
        names = steps.headphone_sounds(rater)
        return {
            "attempt": len(rater.headphone_scores) + 1,
            "example": {
                "url": origin + reverse("headphone-example"),
                "answer": headphones.EXAMPLE_TARGET,
            },
            "sounds": [{"url": origin + reverse("headphone-sound", args=[name])} for name in names],
        }
    return {"items": [_item(dict(item)) for item in rater.group.study.items_of(step)]}


def _item(item: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in item.items() if key not in ("subscale", "reverse")}
