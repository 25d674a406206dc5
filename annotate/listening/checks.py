"""Checks on a rater: gold trials and repeats mixed in unmarked, haste, and the screening rules."""

from collections import Counter
from datetime import datetime, timedelta

from annotate.listening import lineups, places
from annotate.listening.models import Rater, Trial
from annotate.listening.standing import OpenTrial
from annotate.studies.models import Group

# Leaves room for the page's own tolerance at a clip's end, and for two clocks.
SHARE_TO_HEAR = 0.9
SLACK_SECONDS = 0.2
SCREENED_OUT = "screened out"
LIMITS = {
    "gold_mistakes": "wrong answers to gold clips",
    "changed_repeats": "repeats answered differently",
    "hasty_answers": "answers faster than the clip could be heard",
    "unheard_clips": "clips that they could not hear",
}


def due(rater: Rater, held: list[OpenTrial]) -> OpenTrial | None:
    """The gold trial or repeat that comes after those held, if it is time for one.

    Each stretch of ratings has one, at a place that differs from rater to rater.
    """
    group, pending = rater.group, Counter(each.trial.purpose for each in held)
    ratings = rater.rated + pending[Trial.Purpose.RATING]
    golds = rater.golds + pending[Trial.Purpose.GOLD]
    if golds < len(group.study.gold):
        every = _stretch(group, "gold_every")
        if ratings >= golds * every + places.chance(group, rater.name, golds).randint(1, every):
            examples = lineups.usable(group.study, group.study.gold)
            places.chance(group, rater.name, "gold").shuffle(examples)
            if golds < len(examples):
                return lineups.for_example(rater, examples[golds], Trial.Purpose.GOLD)
    if every := _stretch(group, "repeat_every"):
        repeats = rater.repeats + pending[Trial.Purpose.REPEAT]
        chance, third = places.chance(group, rater.name, "repeat", repeats), every // 3
        # It is taken from the stretch's first third and comes in its last, so memory has faded.
        if ratings >= (repeats + 1) * every - chance.randint(0, third):
            since = rater.rated - 1 - repeats * every - chance.randrange(max(third, 1))
            rated = rater.trials.filter(purpose=Trial.Purpose.RATING, fault="", order__isnull=False)
            if since >= 0:
                return lineups.for_repeat(rater, rated.order_by("-order")[since])
    return None


def most_checks(group: Group, ratings: int) -> int:
    """How many gold trials and repeats can come with that many ratings."""
    gold_every, repeat_every = _stretch(group, "gold_every"), _stretch(group, "repeat_every")
    golds = min(len(group.study.gold), -(-ratings // gold_every)) if gold_every else 0
    return golds + ((ratings + repeat_every // 3) // repeat_every if repeat_every else 0)


def _stretch(group: Group, setting: str) -> int:
    """A rater who gets only a few clips still gets one check."""
    every = group.study.quality.get(setting) or 0
    return min(every, group.clips_per_rater or every)


def time_answer(
    rater: Rater, answered: OpenTrial, now: datetime, reported: float | None
) -> tuple[float, bool]:
    """The seconds that an answer took, and whether it came faster than the clips could be heard.

    Answers that waited for a connection arrive together, so when a page reports its own time, the
    server asks only whether all of them could have been heard since it gave them out.
    """
    needed = answered.seconds_to_hear(rater.group.study) * SHARE_TO_HEAR - SLACK_SECONDS
    began = max(moment for moment in (answered.trial.given_at, rater.free_at) if moment)
    elapsed = max((now - began).total_seconds(), 0)
    if reported is None:
        rater.free_at = now
        return elapsed, elapsed < needed
    rater.free_at = min(now, began + timedelta(seconds=max(needed, 0)))
    return reported, min(elapsed, reported) < needed


def broken_rule(rater: Rater) -> str:
    """Why the rater is to be screened out, or ""."""
    for count, words in LIMITS.items():
        allowed = rater.group.study.quality.get(f"max_{count}")
        if allowed is not None and getattr(rater, count) > allowed and not rater.pardoned:
            return f"{SCREENED_OUT}: {words} ({getattr(rater, count)}, with {allowed} allowed)"
    return ""
