"""The tables that a study's data can be taken away as, each with what its columns mean."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from analysis.descriptors.catalogue import column_help
from analysis.errors import EarpanelError
from analysis.files.delimited import csv_chunks
from annotate.archive.file_names import FileNames
from annotate.listening import table as votes
from annotate.listening.rater_table import (
    APPROVAL_COLUMNS,
    approval_rows,
    rater_columns,
    rater_rows,
)
from annotate.results import measuring
from annotate.studies.models import Clip, Question, Study
from annotate.studies.questions import KINDS

if TYPE_CHECKING:
    import pandas as pd

Helped = tuple["pd.DataFrame", Mapping[str, str]]

MAX_WIDE_CELLS = 5_000_000
CLIP_HELP = {
    "clip": "The clip's name.",
    "file": "Its recording, as the zip of everything holds it.",
    "start": "Where the excerpt starts, in seconds.",
    "end": "Where the excerpt ends, in seconds.",
    "performer": "Who performs it.",
    "score": "Its score.",
    "part": "The part of the score that is performed.",
}


@dataclass(frozen=True)
class DataTable:
    title: str
    description: str
    make: Callable[[Study], Helped]
    formats: tuple[str, ...] = ("csv", "xlsx")


def _votes(study: Study) -> Helped:
    return votes.vote_table(study.asked), votes.COLUMN_HELP


def _raters(study: Study) -> Helped:
    import pandas as pd

    columns = rater_columns(study)
    return pd.DataFrame(rater_rows(study), columns=list(columns)), columns


def _clips(study: Study) -> Helped:
    import pandas as pd

    clips = list(study.clips.exclude(role=Clip.Role.ANCHOR).order_by("name"))
    names = FileNames(clips)
    table = pd.DataFrame(
        [
            dict(zip(CLIP_HELP, _clip_cells(clip, names), strict=True))
            | {"pitch_method" if key == "method" else key: each for key, each in clip.pitch.items()}
            | dict(sorted(clip.metadata.items()))
            for clip in clips
        ],
        columns=None if clips else ["clip"],
    )
    used = table.notna().any() & (table != "").any()
    return table.loc[:, used | (table.columns == "clip")], CLIP_HELP


def _clip_cells(clip: Clip, names: FileNames) -> tuple[object, ...]:
    excerpt = clip.start, clip.end
    return clip.name, names.recording(clip), *excerpt, clip.performer, names.score(clip), clip.part


def _descriptors(study: Study) -> Helped:
    if waiting := len(measuring.unmeasured(study)):
        measuring.queue_measuring(study)
        raise NotReadyError(f"Clips still being measured: {waiting:,}. Try again in a moment.")
    table = measuring.descriptor_table(study).reset_index()
    if any((performers := dict(study.clips.values_list("name", "performer"))).values()):
        table.insert(1, "performer", table["clip"].map(performers))
    return table, CLIP_HELP | column_help(table.columns)


def _approvals(study: Study) -> Helped:
    import pandas as pd

    return pd.DataFrame(approval_rows(study), columns=list(APPROVAL_COLUMNS)), {}


class NotReadyError(EarpanelError):
    """The same request will succeed once background work has finished."""


TABLES = {
    "votes": DataTable("Votes", "One row a vote. The commands on files read it.", _votes),
    "raters": DataTable("Raters", "One row a rater, with their checks and answers.", _raters),
    "clips": DataTable("Clips", "One row a clip, as a clip table.", _clips),
    "descriptors": DataTable(
        "Descriptors", "What was measured in each clip.", _descriptors, ("csv", "xlsx", "arff")
    ),
    "approvals": DataTable(
        "Approvals", "For paying recruited raters: id, outcome and minutes.", _approvals
    ),
}


def table_chunks(study: Study, name: str, extension: str) -> Iterator[bytes]:
    """Votes as CSV are streamed, in flat memory."""
    if name not in TABLES or extension not in TABLES[name].formats:
        raise EarpanelError(f"There is no table “{name}.{extension}”.")
    if (name, extension) == ("votes", "csv"):
        return csv_chunks(votes.COLUMNS, votes.vote_blocks(study.asked))
    from analysis.files.writing import table_bytes

    frame, meanings = TABLES[name].make(study)
    return iter([table_bytes(frame, extension, help=meanings)])


def has_wide_form(question: Question) -> bool:
    return bool(KINDS[question.kind].level) and not KINDS[question.kind].compares


def wide_votes(question: Question, topic: str = "") -> "pd.DataFrame":
    """The votes that count: a row a clip, and a column a rater."""
    from analysis.votes.selection import select_votes

    if not has_wide_form(question):
        raise EarpanelError(f"The answers to “{question.name}” have no wide form.")
    chosen = select_votes(
        votes.vote_table([question]), question=topic or votes.topics_of(question)[0]
    )
    if len(chosen.clips) * len(chosen.raters) > MAX_WIDE_CELLS:
        raise EarpanelError(
            f"A wide table may have {MAX_WIDE_CELLS:,} cells, and this one would have "
            f"{len(chosen.clips):,} × {len(chosen.raters):,}. Take the votes in long form."
        )
    wide = chosen.frame().pivot(index="clip", columns="rater", values="label")
    return wide.rename_axis(columns=None).reset_index(allow_duplicates=True)
