"""How a study is getting on. Each function makes a fixed number of queries."""

from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from statistics import median_low
from typing import Any

from django.db.models import Count, Max, Min, Q, TextField
from django.db.models.functions import Cast, Substr
from django.utils import timezone

from annotate.listening.models import Rater, Tally, Trial
from annotate.listening.rater_table import playback_faults
from annotate.studies.models import Study
from annotate.workspace.flagged import flagged_raters

Step, Outcome = Rater.Step, Rater.Outcome
GONE_AFTER = timedelta(minutes=30)
MOST_BARS = 90
# Each period, and how much of a timestamp's text tells it.
PERIODS = {
    "minute": (timedelta(minutes=1), 16),
    "10 minutes": (timedelta(minutes=10), 15),
    "hour": (timedelta(hours=1), 13),
    "day": (timedelta(days=1), 10),
    "week": (timedelta(weeks=1), 10),
}
_MIDNIGHT = "0000-00-00 00:00"
STEP_TITLES = {
    Step.QUESTIONNAIRE: "Questionnaire",
    Step.VOLUME: "Setting the volume",
    Step.HEADPHONES: "Headphone check",
    Step.TRAINING: "Training",
    Step.RATING: "Rating",
    Step.CLOSING_QUESTIONNAIRE: "Closing questionnaire",
}


def study_progress(study: Study) -> dict[str, Any]:
    return {
        "groups": group_progress(study),
        "votes_over_time": votes_over_time(study),
        "drop_out": drop_out(study),
        "faults": faults_by_clip(study),
        "flagged": flagged_raters(study),
    }


def group_progress(study: Study) -> list[dict[str, Any]]:
    """`clips` are those offered, or the comparisons; `complete` ones want no more votes.

    `gathered` of `wanted` counts answered places, so neither holds nor excluded raters.
    """
    tallies = Tally.objects.filter(group__study=study, offered=True)
    kinds = tallies.values_list("group", "taken", "settled").annotate(Count("pk")).order_by()
    states: dict[int, Counter[tuple[int, bool]]] = defaultdict(Counter)
    for group_id, taken, settled, clips in kinds:
        states[group_id][taken, settled] += clips
    holds = Trial.objects.filter(
        group__study=study, hold_until__isnull=False, has_place=True, tally__offered=True
    )
    held = holds.values_list("tally", "group", "tally__taken", "tally__settled")
    for (_, group_id, taken, settled), places in Counter(held).items():
        states[group_id][taken, settled] -= 1
        states[group_id][taken - places, settled] += 1
    active = Q(
        raters__outcome=Outcome.UNFINISHED, raters__active_at__gt=timezone.now() - GONE_AFTER
    )
    groups = study.groups.annotate(joined=Count("raters"), active=Count("raters", filter=active))
    return [
        {"name": group.name, "access": group.access, "votes_per_clip": group.votes_per_clip}
        | {"raters": group.joined, "active": group.active}
        | _places(+states[group.pk], group.votes_per_clip)
        for group in groups.order_by("pk")
    ]


def _places(states: Counter[tuple[int, bool]], cap: int) -> dict[str, int]:
    missing = {(votes, settled): 0 if settled else max(0, cap - votes) for votes, settled in states}
    gathered = sum(max(votes, 0) * clips for (votes, _), clips in states.items())
    return {
        "clips": states.total(),
        "complete": sum(clips for state, clips in states.items() if not missing[state]),
        "gathered": gathered,
        "wanted": gathered + sum(missing[state] * clips for state, clips in states.items()),
        "most_missing": max(missing.values(), default=0),
    }


def votes_over_time(study: Study) -> dict[str, Any] | None:
    """Ratings given here in each period, in UTC. None before the first."""
    span = Rater.objects.filter(group__study=study).aggregate(
        first=Min("consented_at"), last=Max("active_at")
    )
    if not (span["first"] and span["last"]):
        return None
    fitting = [p for p in PERIODS if span["last"] - span["first"] < MOST_BARS * PERIODS[p][0]]
    period = fitting[0] if fitting else "week"
    length, letters = PERIODS[period]
    ratings = Trial.objects.filter(
        group__study=study, purpose=Trial.Purpose.RATING, answered_at__isnull=False, fault=""
    )
    # Cutting the text is many times quicker than Django's Trunc, which SQLite runs in Python.
    stamps = ratings.values_list(Substr(Cast("answered_at", TextField()), 1, letters))
    counts = {
        datetime.fromisoformat(text + _MIDNIGHT[letters:]).replace(tzinfo=UTC): votes
        for text, votes in stamps.annotate(Count("pk")).order_by()
    }
    if not counts:
        return None
    start = min(counts)
    bars: Counter[int] = Counter()
    for time, votes in counts.items():
        bars[(time - start) // length] += votes
    periods = [{"start": start + n * length, "votes": bars[n]} for n in range(max(bars) + 1)]
    return {"period": period, "length": length, "total": bars.total(), "periods": periods}


def drop_out(study: Study) -> dict[str, Any]:
    """For each step: who reached it, is at it, left at it and was screened out at it."""
    raters = Rater.objects.filter(group__study=study, consented_at__isnull=False)
    rows = list(raters.values_list("step", "outcome", "active_at", "rated"))
    gone = timezone.now() - GONE_AFTER
    fates: Counter[tuple[str, str]] = Counter()
    rated_before_leaving = []
    for step, outcome, active_at, rated in rows:
        if outcome == Outcome.UNFINISHED:
            outcome = "active" if active_at and active_at > gone else "left"
        fates[step, outcome] += 1
        if (step, outcome) == (Step.RATING, "left"):
            rated_before_leaving.append(rated)
    reached = Counter(Step.values.index(step) for step, *_ in rows)
    steps = [
        {
            "step": step.value,
            "title": STEP_TITLES[step],
            "reached": sum(n for at, n in reached.items() if at >= Step.values.index(step)),
            "active": fates[step, "active"],
            "left": fates[step, "left"],
            "screened_out": fates[step, Outcome.SCREENED_OUT],
        }
        for step in STEP_TITLES
        if _has_step(study, step) or reached[Step.values.index(step)]
    ]
    return {
        "consented": len(rows),
        "steps": steps,
        "outcomes": dict(Counter(outcome for _, outcome, *_ in rows).most_common()),
        "rated_before_leaving": median_low(rated_before_leaving) if rated_before_leaving else None,
    }


def _has_step(study: Study, step: str) -> bool:
    if step in (Step.QUESTIONNAIRE, Step.CLOSING_QUESTIONNAIRE):
        return bool(study.items_of(step))
    return bool(study.training if step == Step.TRAINING else study.steps.get(step, True))


def faults_by_clip(study: Study) -> list[dict[str, Any]]:
    """Clips that raters could not hear, the most reported first, each with its latest report."""
    reports = defaultdict(list)
    for report in playback_faults(study):
        reports[report["clip"]].append(report)
    rows = [latest | {"reports": 1 + len(rest)} for latest, *rest in reports.values()]
    return sorted(rows, key=lambda row: -row["reports"])
