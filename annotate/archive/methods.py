"""A methods section, written from what a study's settings and data show was done."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version

from django.db.models import Avg, Count, Max, Min, Q
from django.utils.text import get_text_list

from analysis.audio.pitch_settings import PitchSettings
from analysis.audio.playable import TARGET_LUFS
from analysis.votes.wording import counted
from annotate.listening.models import Rater, Trial
from annotate.results.models import Report, Run
from annotate.results.records import read_record
from annotate.studies.models import Clip, Question, Study
from annotate.studies.questions import KINDS

_CONSENSUS = {
    "majority": "the majority of a group's votes; ties were reported and left out of training",
    "weighted": "the likeliest answer under a model of each rater's reliability",
    "mean": "the mean of a group's votes (the median in contingency tables)",
}


def methods_paragraphs(study: Study, results: Sequence[tuple[Report, Run | None]]) -> list[str]:
    trials = Trial.objects.filter(group__study=study, order__isnull=False)
    purposes = dict(trials.values_list("purpose").annotate(Count("pk")).order_by())
    paragraphs = [
        [*_material(study), *_raters(study)],
        [*map(_question, study.asked), *_procedure(study, purposes)],
        [*_statistics(study, [report for report, _ in results])],
        [*_models(study, [run for _, run in results if run and run.result])],
        [f"The analysis was made with Earpanel {version('earpanel')}."],
    ]
    return [" ".join(sentences) for sentences in paragraphs if sentences]


def _material(study: Study) -> Iterator[str]:
    if study.simulated:
        yield "This study is simulated: it has synthesised clips and simulated raters."
    clips = study.clips.filter(role=Clip.Role.RATED).aggregate(
        count=Count("pk"),
        performers=Count("performer", distinct=True, filter=~Q(performer="")),
        shortest=Min("duration"),
        longest=Max("duration"),
        mean=Avg("duration"),
    )
    by = f" by {counted(clips['performers'], 'performer')}" if clips["performers"] else ""
    lasting = ""
    if clips["mean"]:
        lasting = f", lasting {clips['shortest']:.1f} to {clips['longest']:.1f} s"
        lasting += f" (mean {clips['mean']:.1f} s)"
    yield f"The material was {counted(clips['count'], 'clip')}{by}{lasting}."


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
        details += [f"{left_out:,} excluded"] * bool(left_out)
        aside = f" ({'; '.join(details)})" if details else ""
        yield f"The group “{group}” had {counted(everyone, 'rater')}{aside}."
    reasons = raters.exclude(excluded="").values_list("excluded").annotate(Count("pk"))
    if given := [f"“{reason}” ({count})" for reason, count in reasons.order_by("excluded")]:
        yield f"The reasons for exclusion were {get_text_list(given, 'and')}."


def _question(question: Question) -> str:
    how = KINDS[question.kind].title
    if question.options:
        how += f": {', '.join(question.options)}"
    elif question.kind == "slider":
        how += f" from {question.low:g} to {question.high:g}"
    return f"The question “{question.prompt}” was answered with {how}."


def _procedure(study: Study, purposes: dict[str, int]) -> Iterator[str]:
    """Only of trials that were heard here: nothing is known of how imported ones were run."""
    if imported := purposes.get(Trial.Purpose.IMPORTED):
        yield f"{counted(imported, 'rating')} had been gathered elsewhere, and were imported."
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
    if study.listen_seconds != 0:
        needed = "in full" if study.listen_seconds is None else f"for {study.listen_seconds:g} s"
        yield f"The page took an answer only once a clip had been played {needed}."
    steps = {
        "a questionnaire": study.items_of("questionnaire"),
        "setting the volume": study.steps.get("volume"),
        "a Huggins pitch headphone check": study.steps.get("headphones"),
        "training with feedback": purposes.get(Trial.Purpose.TRAINING),
    }
    if taken := [step for step, asked in steps.items() if asked]:
        yield f"Rating was preceded by {get_text_list(taken, 'and')}."
    checks = {"gold trial": Trial.Purpose.GOLD, "repeat": Trial.Purpose.REPEAT}
    if mixed := [counted(purposes[key], word) for word, key in checks.items() if key in purposes]:
        yield f"Unmarked checks ({get_text_list(mixed, 'and')}) did not count towards the labels."
    if study.stopping.get("adaptive"):
        yield "A clip stopped getting votes once its consensus was sure."


def _statistics(study: Study, reports: list[Report]) -> Iterator[str]:
    made = {s["name"]: s for report in reports for s in report.sections if "missing" not in s}
    methods = {
        section["data"]["method"]
        for report in reports
        for section in report.sections
        if section["name"] == "consensus" and "data" in section
    }
    if methods:
        labels = get_text_list([_CONSENSUS[method] for method in sorted(methods)], "or")
        yield f"Each rater counted once for a clip and question. A clip's label was {labels}."
    if "agreement" in made:
        yield "Agreement was measured by Krippendorff's alpha and others, with 95% intervals."
    if crossed := made.get("contingency"):
        test = "an exact McNemar test" if crossed["data"]["bowker_p"] is None else "Bowker's test"
        sides = f"“{crossed['data']['rows']}” and “{crossed['data']['columns']}”"
        yield f"The labels of {sides} were compared by Cohen's kappa and {test}."
    if made and study.clips.exclude(performer="").exists():
        yield "Intervals and tests took the performer, not the clip, as the independent unit."
    if scores := made.get("scores"):
        yield scores["sentences"][0]


def _models(study: Study, runs: list[Run]) -> Iterator[str]:
    if runs:
        pitch = PitchSettings.from_dict(study.pitch)
        yield (
            f"Descriptors were measured in the original files; the pitch of audio was tracked with "
            f"{pitch.method} between {pitch.min_hz:g} and {pitch.max_hz:g} Hz."
        )
    for run in runs:
        result = read_record(run.result)
        data, recipe = result["data"], result["recipe"]
        unit = data["group_by"]
        kept = f"kept each {unit}'s clips together" if unit else "did not group the clips"
        yield (
            f"For “{run.question.name}”, a {recipe['classifiers'][0]} model on "
            f"{counted(data['descriptors'], 'descriptor')} was trained on the {recipe['labels']} "
            f"labels of each of {get_text_list([f'“{g}”' for g in data['groups']], 'and')}, and "
            f"tested against both on the same {counted(data['clips'], 'clip')}, in "
            f"{counted(data['repeats'], 'repeat')} of {data['folds']}-fold cross-validation that "
            f"{kept} (seed {recipe['seed']}). Scaling and imputation were fitted inside each fold."
        )
