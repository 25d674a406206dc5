"""A singer's take, judged by the model that a study's researcher has chosen. Nothing is kept."""

import io
import tempfile
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.files.uploadedfile import UploadedFile

from analysis.errors import EarpanelError
from annotate.jobs.isolation import isolated
from annotate.results.measuring import stored_score
from annotate.results.models import Advisor, Run
from annotate.results.records import read_record
from annotate.studies.models import Study

if TYPE_CHECKING:
    from analysis.audio.score import Score
    from analysis.learning.model import Model

MAX_SECONDS = 300
MAX_BYTES = 60 * 2**20


@dataclass(frozen=True)
class _Request:
    """All that another process needs. A file is its name and its content."""

    take: tuple[str, bytes]
    own_score: tuple[str, bytes] | None
    part: str
    piece: tuple[str, str, str] | None
    pitch: dict[str, Any]
    result: str


def advisor_of(study: Study) -> Advisor:
    return Advisor.objects.select_related("run").get_or_create(study=study)[0]


def configure(study: Study, *, run: Run | None, open: bool) -> Advisor:
    from analysis.advice import measured_by

    advisor = advisor_of(study)
    advisor.run, advisor.open, advisor.needs_score = run, open, False
    if run is not None:
        if run.experiment != "train" or not run.result or run.question.study_id != study.pk:
            raise EarpanelError(f"Run {run.pk} did not train a model in this study.")
        advisor.needs_score = any(entry.needs_score for entry in measured_by(_model(run.result)))
    advisor.save()
    return advisor


def scores_offered(advisor: Advisor) -> dict[str, tuple[str, str, str]]:
    """The study's own scores, by the name that a singer sees, if the model needs one."""
    if not (advisor.run_id and advisor.needs_score):
        return {}
    scores = advisor.study.clips.exclude(score="").values_list("score", "score_name", "part")
    return {
        Path(name).stem + (f", part {part}" if part else ""): (stored, name, part)
        for stored, name, part in scores.order_by("score_name", "part").distinct()
    }


def advise_on(
    advisor: Advisor,
    take: UploadedFile,
    *,
    score: UploadedFile | None = None,
    part: str = "",
    piece: str = "",
) -> dict[str, Any]:
    """`piece` is one of `scores_offered`; a `score` of the singer's own takes its place."""
    offered = scores_offered(advisor)
    if piece and piece not in offered:
        raise EarpanelError(f"This advisor has no piece called “{piece}”.")
    request = _Request(
        take=_contents(take),
        own_score=_contents(score) if score else None,
        part=part,
        piece=offered.get(piece),
        pitch=advisor.study.pitch,
        result=advisor.run.result if advisor.run else "",
    )
    return isolated(_advice, request, about=request.take[0])


def _contents(file: UploadedFile) -> tuple[str, bytes]:
    if (file.size or 0) > MAX_BYTES:
        raise EarpanelError(f"{file.name}: a file may be {MAX_BYTES // 2**20} MB.")
    return file.name or "the take", file.read()


def _advice(request: _Request) -> dict[str, Any]:
    from analysis.advice import advise
    from analysis.audio.decoding import decode
    from analysis.audio.pitch_settings import PitchSettings
    from analysis.audio.take import Take

    name, content = request.take
    take = Take(
        decode(io.BytesIO(content), name=name, max_seconds=MAX_SECONDS),
        score=_score(request),
        pitch=PitchSettings.from_dict(request.pitch),
    )
    return advise(take, _model(request.result) if request.result else None).to_dict()


def _score(request: _Request) -> "Score | None":
    from analysis.audio.take import read_score

    if request.own_score is None:
        return stored_score(*request.piece) if request.piece else None
    name, content = request.own_score
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "score").write_bytes(content)
        return read_score(path, part=request.part or None, name=name)


@lru_cache(maxsize=8)
def _model(result: str) -> "Model":
    from analysis.learning.model import Model

    return Model.from_dict(read_record(result)["model"])
