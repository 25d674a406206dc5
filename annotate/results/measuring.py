"""The contours and descriptors of a study's clips, measured once from the original files."""

import hashlib
import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import IntegrityError, transaction

from analysis.audio.pitch_settings import PitchSettings
from analysis.descriptors.catalogue import METHOD_VERSION, catalogue
from analysis.errors import EarpanelError
from analysis.progress import Progress, unwatched
from annotate.jobs.isolation import isolated
from annotate.jobs.queue import enqueue
from annotate.results.models import Measurement, Spread
from annotate.studies.batches import in_batches
from annotate.studies.models import Clip, Study
from annotate.studies.storage import local_copy

if TYPE_CHECKING:
    import pandas as pd

    from analysis.audio.contour import Contour
    from analysis.audio.score import Score
    from analysis.audio.take import Take

PERCENTILES = [step / 20 for step in range(21)]


def pitch_settings(clip: Clip) -> PitchSettings:
    return PitchSettings.from_dict(clip.study.pitch).updated(clip.pitch)


def _contour_key(clip: Clip) -> str:
    return _hash(METHOD_VERSION, clip.original, clip.start, clip.end, clip.study.pitch, clip.pitch)


def key_of(clip: Clip) -> str:
    return _hash(_contour_key(clip), clip.score, clip.part)


def _hash(*causes: Any) -> str:
    return hashlib.sha256(json.dumps(causes, sort_keys=True).encode()).hexdigest()


def measurement_of(clip: Clip) -> Measurement | None:
    """None until the clip has been measured as it now is."""
    return Measurement.objects.filter(clip=clip, key=key_of(clip)).first()


def unmeasured(study: Study) -> list[Clip]:
    keys = dict(Measurement.objects.filter(clip__study=study).values_list("clip", "key"))
    clips = study.clips.exclude(role=Clip.Role.ANCHOR).order_by("pk")
    return [clip for clip in clips if keys.get(clip.pk) != key_of(clip)]


def queue_measuring(study: Study) -> None:
    enqueue("describe", study.pk)


def measure_study(study_id: int, progress: Progress = unwatched) -> None:
    study = Study.objects.filter(pk=study_id).first()
    clips, done = unmeasured(study) if study else [], 0
    with ThreadPoolExecutor(settings.JOB_THREADS) as pool:
        for batch in in_batches(clips):
            for measurement in pool.map(_measured, batch, map(_tracked, batch)):
                _keep(measurement)
                progress(done := done + 1, len(clips))
    if study and clips:
        spread = descriptor_table(study).quantile(PERCENTILES).dropna(axis="columns")
        Spread.objects.update_or_create(
            study=study, defaults={"percentiles": spread.to_dict("list")}
        )


def measure_clip(clip: Clip) -> Measurement:
    if (measurement := measurement_of(clip)) is None:
        _keep(measurement := _measured(clip, _tracked(clip)))
    return measurement


def _keep(measurement: Measurement) -> None:
    try:
        with transaction.atomic():
            measurement.save()
    except IntegrityError:
        pass  # the clip was deleted meanwhile, or another worker was quicker


def _tracked(clip: Clip) -> "Contour | None":
    from analysis.audio.contour_files import contour_from_bytes

    cached = Measurement.objects.filter(clip=clip, contour_key=_contour_key(clip))
    content = cached.values_list("contour", flat=True).first()
    return contour_from_bytes(bytes(content)) if content else None


def _measured(clip: Clip, tracked: "Contour | None") -> Measurement:
    measurement = Measurement(clip_id=clip.pk, key=key_of(clip), contour_key=_contour_key(clip))
    try:
        return isolated(_filled, measurement, clip, tracked, about=clip.file_name)
    except EarpanelError as error:
        measurement.fault = str(error)
        return measurement


def _filled(measurement: Measurement, clip: Clip, tracked: "Contour | None") -> Measurement:
    from analysis.audio.contour_files import contour_bytes
    from analysis.descriptors.description import describe_take

    with _take(clip, tracked) as take:
        try:
            take = replace(take, score=stored_score(clip.score, clip.score_name, clip.part))
        except EarpanelError as error:
            measurement.fault = str(error)
        description = describe_take(take)
        measurement.contour = contour_bytes(take.contour)
    measurement.values, measurement.missing = description.values, description.missing
    return measurement


@contextmanager
def _take(clip: Clip, tracked: "Contour | None") -> Iterator["Take"]:
    from analysis.audio.take import Take

    with local_copy(clip.original, called=clip.file_name) as path:
        excerpt: dict[str, Any] = {"start": clip.start, "end": clip.end}
        yield Take(
            path, **excerpt, pitch=pitch_settings(clip), name=clip.file_name, tracked=tracked
        )


@contextmanager
def measured_take(clip: Clip, measurement: Measurement) -> Iterator["Take"]:
    """The clip with its cached contour and its score, so that nothing is tracked again."""
    from analysis.audio.contour_files import contour_from_bytes

    with _take(clip, contour_from_bytes(bytes(measurement.contour))) as take:
        usable = not measurement.fault
        yield replace(
            take, score=stored_score(clip.score, clip.score_name, clip.part) if usable else None
        )


@lru_cache(maxsize=64)
def stored_score(stored: str, name: str, part: str) -> "Score | None":
    from analysis.audio.take import read_score

    if not stored:
        return None
    with local_copy(stored, called=name) as path:
        return read_score(path, part=part or None, name=name)


def descriptor_table(study: Study) -> "pd.DataFrame":
    """A row a measured clip, indexed by its name, with the descriptors that any of them has."""
    import pandas as pd

    rows = Measurement.objects.filter(clip__study=study).order_by("clip__name")
    values = dict(rows.values_list("clip__name", "values"))
    table = pd.DataFrame(values.values(), index=pd.Index(values, name="clip"), dtype=float)
    return table[[entry.name for entry in catalogue() if entry.name in table]].sort_index()


def contours(study: Study) -> dict[str, "Contour"]:
    from analysis.audio.contour_files import contour_from_bytes

    rows = Measurement.objects.filter(clip__study=study).values_list("clip__name", "contour")
    return {name: contour_from_bytes(bytes(content)) for name, content in sorted(rows) if content}
