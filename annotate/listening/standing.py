"""Where a rater stands in a study, and the trials that they have before them."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from annotate.listening import sql
from annotate.listening.models import Rater, Slot, Trial
from annotate.studies.models import Study

# In MUSHRA one switches between versions mid-play, so none has to be heard to its end.
MUSHRA_SECONDS = 1.0

State = Literal["rating", "waiting", "done", "closed", "screened_out"]


class Shown(NamedTuple):
    """A slot, with what a trial needs to know of its clip."""

    position: int
    token: str
    clip_id: int
    seconds: float
    image: str


@dataclass(frozen=True)
class OpenTrial:
    trial: Trial
    slots: list[Shown]

    @property
    def clips(self) -> list[Shown]:
        return [slot for slot in self.slots if slot.position != Slot.REFERENCE]

    @property
    def seconds(self) -> float:
        return sum(slot.seconds for slot in self.slots)

    def seconds_to_hear(self, study: Study) -> float:
        most = seconds_to_hear(study)
        return sum(min(c.seconds, c.seconds if most is None else most) for c in self.clips)


@dataclass(frozen=True)
class Standing:
    """`step` is set when the rater must first do something other than a trial."""

    rater: Rater
    state: State
    trials: list[OpenTrial] = field(default_factory=list)
    step: str = ""


def seconds_to_hear(study: Study) -> float | None:
    """Of each clip, before it may be answered; None is all of it."""
    if study.listen_seconds is None and study.compared_by == "mushra":
        return MUSHRA_SECONDS
    return study.listen_seconds


def unanswered(rater: Rater) -> list[OpenTrial]:
    """The longest hold comes first: it is on the trial that the rater was last told to hear."""
    trials = _load('t.rater_id = %s AND t."order" IS NULL', rater.pk)
    held = [each for each in trials if each.trial.hold_until]
    held.sort(key=lambda each: each.trial.hold_until or 0, reverse=True)
    return held + [each for each in trials if not each.trial.hold_until]


def trial_of(rater: Rater, token: str) -> OpenTrial:
    for found in _load("t.token = %s AND t.rater_id = %s", token, rater.pk):
        return found
    raise Trial.DoesNotExist


def _load(condition: str, *values: object) -> list[OpenTrial]:
    found: dict[int, OpenTrial] = {}
    for trial, slot in sql.select(
        Trial,
        "t",
        "s.position, s.token, s.clip_id, c.duration, c.image"
        " FROM listening_trial t JOIN listening_slot s ON s.trial_id = t.id"
        f" JOIN studies_clip c ON c.id = s.clip_id WHERE {condition} ORDER BY t.id, s.position",
        *values,
    ):
        found.setdefault(trial.pk, OpenTrial(trial, [])).slots.append(Shown(*slot))
    return list(found.values())
