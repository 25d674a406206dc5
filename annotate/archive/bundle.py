"""The zip of everything. It is also a study file, from which another site rebuilds the study."""

import shutil
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import IO

import pandas as pd
import tomli_w
from django.core.files.storage import default_storage
from django.template.loader import render_to_string
from django.utils.text import slugify

from analysis.errors import EarpanelError
from analysis.files.writing import table_bytes
from analysis.progress import Progress
from annotate.archive.commands import commands_for
from annotate.archive.file_names import FOLDER, FileNames
from annotate.archive.html_report import Result, report_page, results_of
from annotate.archive.tables import TABLES, has_wide_form, table_chunks, wide_votes
from annotate.listening.models import Vote
from annotate.listening.table import COLUMN_HELP
from annotate.results import measuring
from annotate.results.models import Run
from annotate.results.sections import table_file
from annotate.studies.consistency import LEAST_CAP
from annotate.studies.definition import definition_of
from annotate.studies.models import Clip, Study
from annotate.studies.roles import cell

Entry = tuple[str, bytes]


def write_bundle(study: Study, file: IO[bytes], progress: Progress) -> None:
    """Recruiters' ids, invitees' names and links are left out, so that it can be shared."""
    measuring.measure_study(study.pk, progress)
    results = results_of(study, progress)
    clips = list(study.clips.exclude(role=Clip.Role.ANCHOR))
    stored = FileNames(clips).stored | _images(study, clips) | _records(study)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle:
        with bundle.open("votes.csv", "w", force_zip64=True) as votes:
            votes.writelines(table_chunks(study, "votes", "csv"))
        for name, content in _made(study, results):
            bundle.writestr(name, content)
        for done, (name, source) in enumerate(stored.items(), 1):
            with (
                default_storage.open(source) as original,
                bundle.open(name, "w", force_zip64=True) as copy,
            ):
                shutil.copyfileobj(original, copy)
            progress(done, len(stored))


def _made(study: Study, results: list[Result]) -> Iterator[Entry]:
    about = {"study": study, "commands": [line for each in results for line in commands_for(each)]}
    yield "README.txt", render_to_string("archive/README.txt", about).encode()
    yield "study.toml", _study_file(study).encode()
    yield "report.html", report_page(study, results).encode()
    meanings: dict[str, Mapping[str, str]] = {"votes.csv": COLUMN_HELP}
    for name in ("raters", "clips", "descriptors"):
        frame, help = TABLES[name].make(study)
        meanings[f"{name}.csv"] = {c: help.get(c, "From the clip table.") for c in frame.columns}
        for extension in sorted(set(TABLES[name].formats) - {"xlsx"}):
            yield f"{name}.{extension}", table_bytes(frame, extension, help=help)
    for number, result in enumerate(results, 1):
        folder = f"results/{number}-{slugify(result.topic)[:60]}"
        for name, content in _findings(result, folder, meanings):
            yield name, content
    rows = [(file, *column) for file, columns in meanings.items() for column in columns.items()]
    yield (
        "codebook.csv",
        table_bytes(pd.DataFrame(rows, columns=["file", "column", "meaning"]), "csv"),
    )


def _study_file(study: Study) -> str:
    definition = definition_of(study)
    for group in definition["groups"].values():
        group.pop("invite", None)
    files = {"clips": FOLDER, "clip_table": "clips.csv"} if study.clips.exists() else {}
    if Vote.objects.filter(question__study=study).exists():
        files |= {"votes": "votes.csv", "rater_table": "raters.csv"}
    if study.stopped_early and study.groups.filter(votes_per_clip__gte=LEAST_CAP).exists():
        definition["stopping"]["adaptive"] = True  # so that its results allow for it too
    return tomli_w.dumps(files | definition)


def _findings(
    result: Result, folder: str, meanings: dict[str, Mapping[str, str]]
) -> Iterator[Entry]:
    for section in result.report.sections:
        for table in section.get("tables", []):
            name = f"{folder}/{section['name']}-{table['name']}.csv"
            meanings[name] = {c: table["help"][c] for c in table["columns"] if c in table["help"]}
            yield name, table_file(table, "csv")
    for name, svg in result.report.figures.items():
        yield f"{folder}/{name}.svg", svg.encode()
    if has_wide_form(result.question):
        with suppress(EarpanelError):  # no votes yet, or too many cells
            wide = wide_votes(result.question, result.topic)
            yield f"{folder}/votes-wide.csv", table_bytes(wide, "csv")


def _images(study: Study, clips: list[Clip]) -> dict[str, str]:
    """Under the names that the clip table gives them, without any step out of the folder."""
    images = {}
    for clip in clips:
        if clip.image and (column := study.beside.get("image")):
            parts = cell(clip, column).replace("\\", "/").split("/")
            name = "/".join(part for part in parts if part.strip(".") and ":" not in part)
            images[f"{FOLDER}/{name}" + (".webp" if "." not in parts[-1] else "")] = clip.image
    return images


def _records(study: Study) -> dict[str, str]:
    runs = Run.objects.filter(question__study=study).exclude(result="").order_by("pk")
    return {
        f"runs/{run.pk}-{run.experiment}-{part}.json": stored
        for run in runs
        for part, stored in (("record", run.inputs), ("result", run.result))
        if stored
    }
