"""What a clip's own page shows: its pitch drawn and sounded, its descriptors and its votes."""

import io
import json
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from typing import Any

from django.db import transaction
from django.db.models import F

from analysis.audio.pitch_settings import PitchSettings
from analysis.descriptors.catalogue import FAMILIES, catalogue
from analysis.errors import EarpanelError
from analysis.progress import Progress, unwatched
from annotate.jobs.erasures import erasing_again
from annotate.jobs.isolation import isolated
from annotate.jobs.queue import enqueue
from annotate.jobs.running import wait_for
from annotate.listening.models import Trial
from annotate.results import measuring
from annotate.results.models import Inspection, Measurement, Spread
from annotate.studies.models import Clip, Question
from annotate.studies.questions import KINDS
from annotate.studies.storage import folder_of, store

FIGURES = {
    "histogram": "Pitch histogram, with its peaks and the semitone grid",
    "outline": "Semitone outline: the histogram folded into one semitone",
}
_MOST_WRITTEN_ANSWERS = 50


def inspection_of(clip: Clip, *, patience: float = 0) -> Inspection | None:
    """None while a job is making it. `clip.inspection.job` then tells how that is going."""
    inspection, _ = Inspection.objects.select_related("job").get_or_create(clip=clip)
    if inspection.key != measuring.key_of(clip):
        if not (inspection.job and inspection.job.unfinished):
            with transaction.atomic():
                inspection.job = enqueue("inspect", clip.pk)
                inspection.save(update_fields=["job"])
        if wait_for(inspection.job, patience):
            inspection.refresh_from_db()
    clip.inspection = inspection
    return inspection if inspection.key == measuring.key_of(clip) else None


def retrack(clip: Clip, pitch: dict[str, Any]) -> None:
    """Give one clip its own pitch settings, or with none return it to the study's."""
    PitchSettings.from_dict(clip.study.pitch).updated(pitch)
    clip.pitch = pitch
    with transaction.atomic():
        clip.save(update_fields=["pitch"])
        clip.study.mark_changed()


def draw(clip_id: int, progress: Progress = unwatched) -> None:
    clip = Clip.objects.select_related("study").filter(pk=clip_id).first()
    if clip is None:
        return
    measurement = measuring.measure_clip(clip)
    made = {}
    if measurement.contour:
        with erasing_again(clip.study_id):
            made = isolated(_drawn, clip, measurement, about=clip.file_name)
    blank = {"drawing": {}, "figures": {}, "sound": ""}
    Inspection.objects.filter(clip=clip).update(key=measurement.key, **blank | made)


def _drawn(clip: Clip, measurement: Measurement) -> dict[str, Any]:
    from analysis.audio.playable import playable_copy
    from analysis.descriptors.drawing import take_drawing

    with measuring.measured_take(clip, measurement) as take:
        made: dict[str, Any] = {"drawing": take_drawing(take)}
        if take.contour.has_enough_pitch:
            copy = playable_copy(take.sound(with_contour=True))
            folder = folder_of(clip.study_id)
            made["sound"] = store(io.BytesIO(copy.content), folder=folder, suffix=copy.suffix)
            made["figures"] = {n: clip_figure(measurement, n, "svg").decode() for n in FIGURES}
    return made


def clip_figure(measurement: Measurement, name: str, extension: str) -> bytes:
    from analysis.audio.contour_files import contour_from_bytes
    from analysis.plots.style import render
    from analysis.plots.tuning import histogram_figure, outline_figure

    if name not in FIGURES or not measurement.contour:
        raise EarpanelError(f"This clip has no figure “{name}”.")
    figure = histogram_figure if name == "histogram" else outline_figure
    return render(figure(contour_from_bytes(bytes(measurement.contour))), extension)


def descriptors_of(clip: Clip, measurement: Measurement) -> dict[str, list[dict[str, Any]]]:
    """By family: each descriptor's value, or why it has none, and its place in the study."""
    spread = Spread.objects.filter(study=clip.study_id).values_list("percentiles", flat=True)
    percentiles = spread.first() or {}
    families: dict[str, list[dict[str, Any]]] = {name: [] for name in ("intonation", *FAMILIES)}
    for entry in catalogue():
        if entry.name in measurement.values:
            value = measurement.values[entry.name]
            row = {"entry": entry, "value": value, "missing": measurement.missing.get(entry.name)}
            families[entry.family].append(row | _place(value, percentiles.get(entry.name)))
    return {family: rows for family, rows in families.items() if rows}


def _place(value: float | None, steps: list[float] | None) -> dict[str, Any]:
    """The study's middle half, its median and this value, from 0 to 100 across its range."""
    if value is None or not steps or steps[0] == steps[-1]:
        return {}

    def across(number: float) -> int:
        return round(100 * min(max((number - steps[0]) / (steps[-1] - steps[0]), 0), 1))

    low, median, high = (steps[quarter * (len(steps) - 1) // 4] for quarter in (1, 2, 3))
    above = (bisect_left(steps, value) + bisect_right(steps, value)) / 2 / len(steps)
    return {
        "median": median,
        "box": [across(low), across(high) - across(low), across(median)],
        "at": across(value),
        "above": f"{5 * round(20 * above)}%",
    }


def votes_on(clip: Clip) -> list[dict[str, Any]]:
    """For each question and group that has any, how often each answer was given and counts."""
    votes = clip.votes.filter(
        revision__gte=F("trial__revision"),
        excluded="",
        trial__rater__excluded="",
        trial__purpose__in=(Trial.Purpose.RATING, Trial.Purpose.IMPORTED),
    ).exclude(trial__imported__whole=False)
    first: dict[tuple[Any, ...], str] = {}
    who = ("question", "trial__group__name", "trial__rater", "trial__tally")
    for *key, label in votes.order_by("trial__order").values_list(*who, "label"):
        first.setdefault(tuple(key), label)
    given: dict[int, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for (question_id, group, *_), label in first.items():
        given[question_id][group][label] += 1
    return [
        {
            "question": question,
            "groups": [_bars(question, *each) for each in sorted(groups.items())],
        }
        for question in clip.study.asked
        if question.kind != "passage" and (groups := given.get(question.pk))
    ]


def _bars(question: Question, group: str, labels: Counter[str]) -> dict[str, Any]:
    total = labels.total()
    if question.kind == "several":
        labels = Counter(each for label in labels.elements() for each in json.loads(label))
    measured = KINDS[question.kind].level == "interval"
    answers = question.options or sorted(labels, key=float if measured else str)
    bars = [(answer, labels[answer]) for answer in answers[:_MOST_WRITTEN_ANSWERS]]
    return {"name": group, "total": total, "bars": bars}
