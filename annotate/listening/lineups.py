"""What a new trial holds: its clips in the order shown, its reference, and any known answer."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import F

from analysis.trials import design, kinds
from annotate.listening import places, sql
from annotate.listening.models import Rater, Slot, Trial, Vote
from annotate.listening.standing import OpenTrial, Shown
from annotate.security import new_token
from annotate.studies.models import Question, Study
from annotate.studies.questions import KINDS

_WINNING = (kinds.CHOSEN, kinds.BEST)


class Playable(NamedTuple):
    name: str
    id: int
    seconds: float
    image: str
    reference_id: int | None


def for_tally(
    rater: Rater, tally_id: int, clip_id: int | None, set_id: int | None, cause: object = None
) -> OpenTrial:
    members = "id IN (SELECT clip_id FROM studies_clipset_clips WHERE clipset_id = %s)"
    clips = _playable(members, set_id) if set_id else _playable("id = %s", clip_id)
    return _lined_up(rater, clips, Trial(tally_id=tally_id), cause=cause)


def usable(study: Study, examples: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """The training or gold examples whose clips can be played."""
    names = {name for each in examples for name in (each["clip"], *each["against"])}
    ready = set(study.clips.filter(name__in=names).exclude(playable="").values_list("name"))
    return [
        each for each in examples if all((n,) in ready for n in (each["clip"], *each["against"]))
    ]


def for_example(rater: Rater, example: dict[str, Any], purpose: str) -> OpenTrial:
    study, names = rater.group.study, [example["clip"], *example["against"]]
    blanks = ", ".join(["%s"] * len(names))
    clips = _playable(f"study_id = %s AND name IN ({blanks})", study.pk, *names)
    trial = Trial(purpose=purpose, feedback=example.get("feedback", ""))
    made = _lined_up(rater, clips, trial, cause=names)
    named = next(clip.id for clip in clips if clip.name == example["clip"])
    winner = made.clips[-1].clip_id if study.compared_by == kinds.ABX else named
    trial.expected = _expecting(made, _choosing(study), winner) | {
        question.name: KINDS[question.kind].label(question, example["answers"][question.name])
        for question in study.asked
        if question.name in example["answers"]
    }
    return made


def for_repeat(rater: Rater, first: Trial) -> OpenTrial:
    """The same clips again, under new addresses and in a new order."""
    assert first.tally is not None
    tally, study = first.tally, rater.group.study
    made = for_tally(rater, tally.pk, tally.clip_id, tally.clip_set_id, "repeat")
    made.trial.purpose, made.trial.tally_id, expected = Trial.Purpose.REPEAT, None, {}
    questions = {question.pk: question for question in study.asked}
    for vote in Vote.objects.filter(trial=first, revision=F("trial__revision")):
        question = questions[vote.question_id]
        if KINDS[question.kind].has_right_answers and question.required:
            expected[question.name] = vote.label
        elif question.kind in (kinds.AB, kinds.BEST_WORST) and vote.label in _WINNING:
            expected |= _expecting(made, [question], vote.clip_id)
    made.trial.expected = expected
    return made


def matches(study: Study, trial: Trial, labels: dict[str, list[str]]) -> bool | None:
    """Whether an answer is as expected, or None if nothing was expected of what it answers."""
    expected = trial.expected or {}
    verdicts = [
        given[known - 1] in _WINNING
        if KINDS[question.kind].compares
        else KINDS[question.kind].matches(question, given[0], known)
        for question in study.asked
        if (given := labels.get(question.name)) and (known := expected.get(question.name))
    ]
    if not verdicts:
        return None
    # On a screen of several scales, even a careful rater often strays on one.
    is_repeat = trial.purpose == Trial.Purpose.REPEAT
    return 2 * sum(verdicts) > len(verdicts) if is_repeat else all(verdicts)


def _choosing(study: Study) -> list[Question]:
    return [each for each in study.asked if each.kind in (kinds.AB, kinds.BEST_WORST, kinds.ABX)]


def _expecting(made: OpenTrial, questions: list[Question], winner: int | None) -> dict[str, Any]:
    position = next(slot.position for slot in made.clips if slot.clip_id == winner)
    return {question.name: position for question in questions}


def _lined_up(rater: Rater, clips: list[Playable], trial: Trial, *, cause: object) -> OpenTrial:
    trial.rater_id, trial.group_id = rater.pk, rater.group_id
    if kind := rater.group.study.compared_by:
        seed = places.chance(rater.group, rater.name, rater.answered, cause).getrandbits(64)
        clips = list(design.arrange(kind, clips, seed))
    numbered = list(enumerate(clips, 1))
    if len({clip.reference_id for clip in clips}) == 1 and clips[0].reference_id:
        numbered[:0] = [(Slot.REFERENCE, c) for c in _playable("id = %s", clips[0].reference_id)]
    slots = [
        Shown(place, new_token(), clip.id, clip.seconds, clip.image) for place, clip in numbered
    ]
    return OpenTrial(trial, slots)


def _playable(condition: str, *values: object) -> list[Playable]:
    found = sql.rows(
        "SELECT name, id, duration, image, reference_id FROM studies_clip"
        f" WHERE {condition} AND playable <> ''",
        *values,
    )
    return [Playable(*row) for row in found]
