"""What is worth knowing before raters are let in, in plain words."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal

from django.db.models import Count

from analysis.votes.wording import counted
from annotate.listening.arranging import arrange
from annotate.studies.intake import intake_counts
from annotate.studies.models import Clip, ClipSet, Group, Link, Study
from annotate.workspace.progress import group_progress

# Guesses, which the estimates say they are.
SECONDS_TO_ANSWER = 3
STEP_SECONDS = {"consent": 60, "volume": 20, "headphones": 90, "item": 8}
LONG_SITTING_MINUTES = 30
QUIETER_BY_DB = 6
LEVELS = ("stop", "warning", "note", "fine")
_NAMED = 5


@dataclass(frozen=True)
class Finding:
    level: Literal["stop", "warning", "note", "fine"]
    text: str
    part: str = ""
    """Where it is mended: "files", "links", or a part of the design."""


def obstacles(study: Study) -> list[str]:
    """Why the study cannot open."""
    return [finding.text for finding in _obstacles(study, intake_counts(study))]


def check(study: Study) -> list[Finding]:
    """The gravest first."""
    counts = intake_counts(study)
    findings = [*_obstacles(study, counts), *(Finding("warning", p) for p in arrange(study))]
    fields = ("name", "playable", "loudness", "duration", "performer", "role", "score")
    clips = list(study.clips.exclude(playable="").order_by("name").values(*fields))
    findings += _about_intake(counts)
    if clips:
        findings += _about_sound(study, clips)
        findings += _about_groups(study, clips)
    if not study.consent:
        text = "Raters agree to a short general text. Does your ethics approval need its own words?"
        findings.append(Finding("note", text, "texts"))
    return sorted(findings, key=lambda each: LEVELS.index(each.level))


def _obstacles(study: Study, counts: dict[str, int]) -> Iterator[Finding]:
    if not counts["ready"] + counts["waiting"]:
        yield Finding("stop", "The study has no clips that can be played.", "files")
    if not study.groups.exclude(access=Group.Access.NONE).exists():
        yield Finding("stop", "The study has no group that raters can join.", "groups")


def _about_intake(counts: dict[str, int]) -> Iterator[Finding]:
    if failed := counts["failed"]:
        yield Finding("warning", f"{counted(failed, 'file')} cannot be used.", "files")
    if waiting := counts["waiting"]:
        text = f"Still being prepared, and not checked yet: {counted(waiting, 'clip')}."
        yield Finding("note", text, "files")
    elif counts["ready"]:
        yield Finding("fine", f"{counted(counts['ready'], 'clip')} can be played.")


def _about_sound(study: Study, clips: list[dict[str, Any]]) -> Iterator[Finding]:
    # A playable copy has no tags and is named by its content, so equal sounds share one.
    by_sound = defaultdict(list)
    for clip in clips:
        if clip["loudness"] is not None:
            by_sound[clip["playable"]].append(clip["name"])
    if twins := [" = ".join(names[:_NAMED]) for names in by_sound.values() if len(names) > 1]:
        text = (
            f"The same recording is there more than once: {_some(twins)}. Raters would hear it "
            "twice, and a model could be tested on a clip that it was trained on."
        )
        yield Finding("warning", text, "files")
    if silent := [clip["name"] for clip in clips if clip["loudness"] is None]:
        yield Finding("warning", f"Silent, with nothing to hear: {_some(silent)}.", "files")
    if not (twins or silent):
        yield Finding("fine", "No clip is silent, and no two have identical sound.")
    levels = {clip["name"]: clip["loudness"] for clip in clips if clip["loudness"] is not None}
    floor = max(levels.values(), default=0) - QUIETER_BY_DB
    if study.even_loudness and (quiet := [name for name in levels if levels[name] < floor]):
        text = f"Much quieter than the rest, as a loud peak leaves no room: {_some(quiet)}."
        yield Finding("warning", text, "files")
    unscored = [c["name"] for c in clips if not c["score"] and c["role"] == Clip.Role.RATED]
    if unscored and any(clip["score"] for clip in clips):
        text = (
            f"Without a score, though other clips have one: {_some(unscored)}. Raters are not "
            "affected, but a model that uses scores leaves them out."
        )
        yield Finding("note", text, "files")
    if not any(clip["performer"] for clip in clips):
        text = (
            "No clip names its performer. If anyone is heard in several clips, add a clip table "
            "with a “performer” column, or the results will look surer than they are."
        )
        yield Finding("note", text, "files")


def _some(names: list[str]) -> str:
    rest = len(names) - _NAMED
    return ", ".join(names[:_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")


def _about_groups(study: Study, clips: list[dict[str, Any]]) -> Iterator[Finding]:
    seconds = _trial_seconds(study, clips)
    usable = Link.objects.usable().filter(group__study=study)
    links = dict(usable.values_list("group__name").annotate(Count("pk")))
    rows = {row["name"]: row for row in group_progress(study)}
    for group in study.groups.exclude(access=Group.Access.NONE):
        row, name = rows[group.name], f"“{group.name}”"
        yield from _about_votes(study, group)
        if not (missing := row["wanted"] - row["gathered"]):
            if row["clips"]:
                text = (
                    f"{name} already has all the votes that it asks for: its raters get no clips."
                )
                yield Finding("warning", text, "groups")
            continue
        each = min(group.clips_per_rater or missing, row["clips"] - row["complete"])
        raters = max(row["most_missing"], math.ceil(missing / each))
        trials = _trials(study, each)
        minutes = _minutes(study, trials, seconds)
        text = (
            f"{name} needs at least {counted(raters, 'rater')}. A rater gets up to "
            f"{counted(trials, 'trial')}, which take about {counted(minutes, 'minute')} if a "
            f"question takes {SECONDS_TO_ANSWER} seconds and nothing is replayed."
        )
        yield Finding("note", text, "groups")
        if minutes > LONG_SITTING_MINUTES and group.access == Group.Access.LINK:
            text = (
                f"{minutes:,} minutes is long for a rater in {name}. Set “Clips per rater” to "
                "share the work among more people."
            )
            yield Finding("warning", text, "groups")
        has = links.get(group.name, 0)
        if has < (raters if group.access == Group.Access.INVITE else 1):
            text = f"{name} has {counted(has, 'working link')} for {counted(raters, 'rater')}."
            yield Finding("warning", text, "links")


def _about_votes(study: Study, group: Group) -> Iterator[Finding]:
    votes, name = group.votes_per_clip, f"“{group.name}”"
    can_tie = any(question.kind in ("choice", "several") for question in study.asked)
    if can_tie and votes and votes % 2 == 0 and not study.compared_by:
        text = (
            f"{name} gives each clip {votes} votes, which can split {votes // 2} to {votes // 2}. "
            f"A tied clip has no label, and is left out of training. Ask for {votes + 1}."
        )
        yield Finding("warning", text, "groups")
    if votes == 1 and not study.quality["repeat_every"]:
        text = (
            f"{name} gives each clip one vote and nothing is repeated, so nothing can show how "
            "reliable its labels are. Ask for three votes, or set “One repeat in every”."
        )
        yield Finding("warning", text, "checks")


def _trial_seconds(study: Study, clips: list[dict[str, Any]]) -> float:
    rated = [clip for clip in clips if clip["role"] == Clip.Role.RATED] or clips
    sounds = 1.0 + bool(study.beside["reference"])
    if study.compared_by:
        sizes = ClipSet.objects.filter(study=study).aggregate(
            sets=Count("pk", distinct=True), heard=Count("clips")
        )
        sounds += sizes["heard"] / max(sizes["sets"], 1) - (
            study.compared_by in ("ab", "best-worst")
        )
    return sounds * fmean(clip["duration"] for clip in rated) + SECONDS_TO_ANSWER * len(study.asked)


def _trials(study: Study, ratings: int) -> int:
    quality = study.quality
    trials = ratings + len(study.training) + min(len(study.gold), ratings // quality["gold_every"])
    return trials + (ratings // quality["repeat_every"] if quality["repeat_every"] else 0)


def _minutes(study: Study, trials: int, trial_seconds: float) -> int:
    items = len(study.items_of("questionnaire") + study.items_of("closing_questionnaire"))
    steps = {"consent": 1, "item": items} | {s: study.steps[s] for s in ("volume", "headphones")}
    before_and_after = sum(STEP_SECONDS[step] * times for step, times in steps.items())
    return math.ceil((trials * trial_seconds + before_and_after) / 60)
