"""Creating a study from a study file and the recordings, tables and votes that it names."""

import os
import tempfile
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rest_framework import serializers

from analysis.audio.folders import Found, find_takes
from analysis.errors import EarpanelError
from analysis.files.reading import read_content
from analysis.files.rows import decode
from analysis.progress import Progress, unwatched
from analysis.trials.questionnaire_file import read_questionnaire
from annotate.archive.clip_import import import_clips
from annotate.archive.deleting import erase, erase_abandoned
from annotate.archive.images import is_image
from annotate.archive.rater_import import import_raters
from annotate.archive.unpacking import is_zip, unpack
from annotate.archive.vote_import import import_votes
from annotate.jobs.models import Job
from annotate.jobs.running import finish_all
from annotate.studies.building import begin_study, publish, set_state
from annotate.studies.definition import Definition, checked
from annotate.studies.intake import intake_counts, intake_faults
from annotate.studies.models import QUESTIONNAIRES, Study

MAX_BYTES = 2**20
FILE_KEYS = ("clips", "clip_table", "votes", "rater_table")
# What a word processor or a web page puts in text that is copied from it.
_PASTED = {
    "“": 'Text goes in straight quotes, "like this".',
    "\xa0": "It has no-break spaces, which only text in quotes may have.",
    "```": "Leave out the lines of ``` around an example.",
}


class StudyFile(Definition):
    clips = serializers.CharField(required=False)
    clip_table = serializers.CharField(required=False)
    votes = serializers.CharField(required=False)
    rater_table = serializers.CharField(required=False)


@dataclass(frozen=True)
class Paths:
    """Finds what a study file names. An uploaded one can name nothing outside `upload`."""

    study_file: Path
    upload: Path | None

    def find(self, key: str, written: str) -> Path:
        path = Path(os.path.normpath(self.study_file.parent / written.replace("\\", "/")))
        if self.upload and not path.is_relative_to(self.upload):
            raise EarpanelError(
                f"{self.study_file.name}: {key}: “{written}” is outside the upload."
            )
        if not os.path.exists(path):  # noqa: PTH110 (a long name is no error)
            where = "in the upload" if self.upload else f"at {path}"
            raise EarpanelError(f"{self.study_file.name}: {key}: “{written}” is not {where}.")
        return path


def read_study_file(path: Path) -> dict[str, Any]:
    """The file's values, unchecked."""
    content = read_content(path, path.name)
    if len(content) > MAX_BYTES:
        raise EarpanelError(f"{path.name}: a study file may be {MAX_BYTES // 2**20} MB.")
    text = decode(content, path.name)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = "".join(f" {advice}" for sign, advice in _PASTED.items() if sign in text)
        raise EarpanelError(f"{path.name}: {error}.{hint}") from error


def create_study(
    path: Path, *, upload: Path | None = None, progress: Progress = unwatched
) -> Study:
    """Write the study whole or not at all. It stays out of sight until it is published.

    `path` is a study file, or a zip that holds one. The clips' intake is only queued.
    """
    erase_abandoned()
    with tempfile.TemporaryDirectory() as folder:
        if is_zip(path):
            upload = unpack(path, Path(folder) / "study")
            path = study_file_in(upload, name=path.name)
        paths = Paths(path.absolute(), upload)
        values = dict(
            checked(StudyFile(data=_with_items(read_study_file(path), paths)), source=path.name)
        )
        named = {key: paths.find(key, values.pop(key)) for key in FILE_KEYS if key in values}
        found = _find_clips(named.get("clips"), paths, Path(folder) / "clips")
        study = begin_study(**values)
        try:
            study.notes = _fill(study, found, named, upload is not None, progress)
        except BaseException:
            erase(study.pk)
            raise
    return study


def create_and_take_in(path: Path, *, opened: bool, progress: Progress = unwatched) -> Study:
    """For a command, which needs no worker: when it returns, every usable clip can be played."""
    study = create_study(path, progress=progress)
    try:
        finish_all(Job.objects.filter(clip__study=study), progress)
        counts = intake_counts(study)
        if counts["total"] and not counts["ready"]:
            raise EarpanelError("\n".join(["No clip can be used.", *intake_faults(study, most=20)]))
    except BaseException:
        erase(study.pk)
        raise
    publish(study)
    if opened:
        set_state(study, Study.State.OPEN)
    return study


def study_file_in(folder: Path, *, name: str) -> Path:
    files = [path for path in find_takes(folder).others if path.suffix.lower() == ".toml"]
    if len(files) != 1:
        raise EarpanelError(f"{name} should hold one study file (.toml), and has {len(files)}.")
    return files[0]


def _with_items(values: dict[str, Any], paths: Paths) -> dict[str, Any]:
    """A questionnaire's `file` becomes items, as if they had been written out."""
    for key in QUESTIONNAIRES:
        section = values.get(key)
        if isinstance(section, dict) and "file" in section:
            path = paths.find(f"{key} > file", str(section.pop("file")))
            if isinstance(written := section.get("items", []), list):
                section["items"] = [*read_questionnaire(path, path.name), *written]
    return values


def _find_clips(clips: Path | None, paths: Paths, scratch: Path) -> Found:
    found = Found({}, [], [])
    if clips is not None:
        found = find_takes(unpack(clips, scratch) if is_zip(clips) else clips)
        if not found.takes:
            raise EarpanelError(
                f"{paths.study_file.name}: clips: “{clips.name}” holds no audio and no contours."
            )
    if paths.upload:
        elsewhere = find_takes(paths.upload)
        scores = dict.fromkeys(found.scores + elsewhere.scores)
        others = dict.fromkeys([*found.others, *filter(is_image, elsewhere.others)])
        return replace(found, scores=list(scores), others=list(others))
    return found


def _fill(
    study: Study, found: Found, named: dict[str, Path], confined: bool, progress: Progress
) -> list[str]:
    used = {*named.values()}
    found = replace(
        found, others=[f for f in found.others if f not in used and f.suffix != ".toml"]
    )
    notes = import_clips(
        study, found, named.get("clip_table"), confined=confined, progress=progress
    )
    if votes := named.get("votes"):
        notes += import_votes(study, votes, name=votes.name, progress=progress)
    if raters := named.get("rater_table"):
        notes += import_raters(study, raters)
    return notes
