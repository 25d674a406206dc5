"""A methods section, written from what a study's settings and data show was done."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.metadata import version

from django.db.models import Avg, Count, Max, Min, Q
from django.utils.text import get_text_list

from analysis.audio.playable import TARGET_LUFS
from analysis.votes.wording import counted
from annotate.archive.analysis_methods import model_sentences, quoted, statistics_sentences
from annotate.listening.models import Rater, Trial
from annotate.listening.revising import PROCEDURE
from annotate.listening.standing import seconds_to_hear
from annotate.results.models import Report, Run
from annotate.studies.models import Clip, Question, Study

_HOW = {
    "text": "in the raters' own words",
    "passage": "by marking passages on the waveform",
    "ab": "by choosing one of two clips",
    "best-worst": "by choosing the best and the worst of a few clips",
    "abx": "in ABX trials, by saying which of two clips a third one was",
    "mushra": "in MUSHRA trials, by scoring the versions of an item from 0 to 100 against its "
    "reference, which was also hidden among them",
}


def methods_paragraphs(study: Study, results: Sequence[tuple[Report, Run | None]]) -> list[str]:
    paragraphs = [
        [*_material(study), *_raters(study)],
        [*_questions(study), *_procedure(study)],
        [*statistics_sentences(study, [report for report, _ in results])],
        [*model_sentences(study, [run for _, run in results if run and run.result])],
        [f"The analysis was made with Earpanel {version('earpanel')}."],
    ]
    return [" ".join(sentences) for sentences in paragraphs if sentences]


def _material(study: Study) -> Iterator[str]:
    if study.simulated:
        yield "This study is simulated: it has synthesised clips and simulated raters."
    # A file that could not be used was heard by nobody, unless its votes came from elsewhere.
    unusable = study.clips.filter(playable="", intake__error__gt="", votes=None)
    rated = study.clips.filter(role=Clip.Role.RATED).exclude(pk__in=unusable)
    clips = rated.aggregate(
        count=Count("pk"),
        performers=Count("performer", distinct=True, filter=~Q(performer="")),
        shortest=Min("duration"),
        longest=Max("duration"),
        mean=Avg("duration"),
    )
    by = f" by {counted(clips['performers'], 'performer')}" if clips["performers"] else ""
    lasting = ""
    if clips["mean"]:
        shortest, longest, mean = (f"{clips[key]:.1f}" for key in ("shortest", "longest", "mean"))
        spread = "s each" if shortest == longest else f"to {longest} s (mean {mean} s)"
        lasting = f", lasting {shortest} {spread}"
    yield f"The material was {counted(clips['count'], 'clip')}{by}{lasting}."
    if study.clips.filter(role=Clip.Role.ANCHOR).exists():
        yield "Each item's reference, low-passed at 3.5 kHz and at 7 kHz, gave two anchors."


def _raters(study: Study) -> Iterator[str]:
    raters = Rater.objects.filter(group__study=study, answered__gt=0)
    sizes = raters.values_list("group__name").annotate(
        everyone=Count("pk"),
        imported=Count("pk", filter=Q(consented_at=None)),
        left_out=Count("pk", filter=~Q(excluded="")),
    )
    for group, everyone, imported, left_out in sizes.order_by("group__name"):
        elsewhere = "all" if imported == everyone else f"{imported:,}"
        details = [f"{elsewhere} gave their votes elsewhere"] * bool(imported)
        details += [f"{left_out:,} of them excluded"] * bool(left_out)
        aside = f" ({'; '.join(details)})" if details else ""
        yield f"The group “{group}” had {counted(everyone, 'rater')}{aside}."
    reasons = raters.exclude(excluded="").values_list("excluded").annotate(Count("pk"))
    if given := [f"“{reason}” ({count})" for reason, count in reasons.order_by("excluded")]:
        yield f"Raters were excluded as follows: {get_text_list(given, 'and')}."


def _questions(study: Study) -> Iterator[str]:
    prompts = defaultdict(list)
    for question in study.asked:
        prompts[_how_answered(question)].append(question.prompt)
    for how, alike in prompts.items():
        noun, verb = ("question", "was") if len(alike) == 1 else ("questions", "were")
        yield f"The {noun} {quoted(alike)} {verb} answered {how}."


def _how_answered(question: Question) -> str:
    options = question.options
    if question.kind == "scale":
        return f"on a scale of {len(options)} points, from {options[0]} to {options[-1]}"
    if question.kind == "slider":
        return f"on a slider from {question.low:g} to {question.high:g}"
    if question.kind in ("choice", "several"):
        return f"with {'one' if question.kind == 'choice' else 'any'} of {quoted(options)}"
    return _HOW[question.kind]


def _procedure(study: Study) -> Iterator[str]:
    """Only of trials that were heard here: nothing is known of how imported ones were run."""
    trials = Trial.objects.filter(group__study=study, order__isnull=False)
    ratings = (Trial.Purpose.RATING, Trial.Purpose.IMPORTED)
    if imported := trials.filter(imported__whole=True, purpose__in=ratings).count():
        yield f"Answers to {counted(imported, 'trial')} were gathered elsewhere, and imported."
    here = trials.filter(imported=None)
    purposes = dict(here.values_list("purpose").annotate(Count("pk")).order_by())
    if not (heard := purposes.get(Trial.Purpose.RATING)):
        return
    level = "at their recorded level"
    if study.even_loudness:
        level = f"at {TARGET_LUFS:.0f} LUFS (lower where that would have clipped)"
    yield (
        f"Raters gave consent and answered {counted(heard, 'trial')} in their own browser, each in "
        f"their own order and blind to names and to others' votes. Clips were played as "
        f"{'FLAC' if study.lossless else 'MP3'}, {level}."
    )
    if (seconds := seconds_to_hear(study)) != 0:
        needed = "in full" if seconds is None else f"for {seconds:g} s"
        yield f"The page took an answer only once each clip had been played {needed}."
    if steps := _steps_taken(study):
        yield f"Rating was preceded by {get_text_list(steps, 'and')}."
    checks = {"gold trial": Trial.Purpose.GOLD, "repeat": Trial.Purpose.REPEAT}
    if mixed := [counted(purposes[key], word) for word, key in checks.items() if key in purposes]:
        yield (
            f"Unmarked checks ({get_text_list(mixed, 'and')}) came on top of those trials, and did "
            "not count towards the labels."
        )
    if study.stopping.get("adaptive"):
        yield "A clip stopped getting votes once its consensus was sure."
    if amended := [PROCEDURE[key] for key in study.amended]:
        yield (
            f"After rating had begun, there were changes to {get_text_list(amended, 'and')}; this "
            "account gives the last settings."
        )


def _steps_taken(study: Study) -> list[str]:
    """A step can be added while a study runs, so it is those who took it that are counted."""
    raters = Rater.objects.filter(group__study=study, consented_at__isnull=False, rated__gt=0)
    rows = list(raters.values_list("questionnaire", "headphone_scores", "trained"))
    names = ("a questionnaire", "a Huggins pitch headphone check", "training with feedback")
    took = [sum(bool(row[place]) for row in rows) for place in range(len(names))]
    return ["setting the volume"] * bool(study.steps.get("volume")) + [
        name + (f" (for {count:,} of the {len(rows):,} raters)" if count < len(rows) else "")
        for name, count in zip(names, took, strict=True)
        if count
    ]
