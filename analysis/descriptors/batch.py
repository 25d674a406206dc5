"""The descriptors of many clips, as one table."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.audio.batch import Failure, for_each_take
from analysis.audio.clip_specs import ClipSpec, clips_in
from analysis.audio.pitch_settings import DEFAULT_PITCH, PitchSettings
from analysis.audio.score import Score
from analysis.audio.take import Take, read_score
from analysis.descriptors.catalogue import catalogue
from analysis.descriptors.description import Description, describe_take
from analysis.descriptors.headings import meant_by
from analysis.descriptors.tuning import DEFAULT_TUNING, TuningSettings
from analysis.errors import EarpanelError, listed
from analysis.progress import Progress, unwatched


@dataclass(frozen=True)
class DescribedFiles:
    """`table` has `clip`, the descriptors, then the clip table's columns as text.

    `missing` gives, by clip and descriptor, the reason for each empty cell. `failures` name the
    files that could not be read: such a take has no row, and such a score is done without.
    """

    table: pd.DataFrame
    missing: dict[str, dict[str, str]]
    failures: list[str]
    notes: list[str]

    def records(self) -> list[dict[Any, Any]]:
        rows = self.table.to_dict("records")
        return [row | {"missing": self.missing[row["clip"]]} for row in rows]


def describe_files(
    *paths: Path | str,
    clips: Path | str | None = None,
    sets: Iterable[str] | None = None,
    score: Path | str | None = None,
    part: str | None = None,
    pitch: PitchSettings = DEFAULT_PITCH,
    tuning: TuningSettings = DEFAULT_TUNING,
    jobs: int | None = None,
    progress: Progress = unwatched,
) -> DescribedFiles:
    """Describes audio, contours and folders of them; by default with every set that applies.

    `score` and `part` serve the clips for which the table `clips` gives none.
    """
    chosen = None if sets is None else list(sets)
    entries = catalogue(chosen, bps=tuning.bps)
    listing = clips_in(paths, clips, pitch)
    specs = [_with_defaults(clip, score, part) for clip in listing.clips]
    work = partial(_describe, sets=chosen, tuning=tuning)
    results = for_each_take(specs, work, pitch=pitch, jobs=jobs, progress=progress)
    described = {name: one[0] for name, one in results.items() if not isinstance(one, Failure)}
    faults = (one if isinstance(one, Failure) else one[1] for one in results.values())
    failures = list(dict.fromkeys(fault.message for fault in faults if fault))
    if not described:
        raise EarpanelError("\n".join(failures))
    names = [
        entry.name for entry in entries if any(entry.name in d.values for d in described.values())
    ]
    rows = [[one.values.get(name) for name in names] for one in described.values()]
    table = pd.DataFrame(rows, columns=names, dtype=float)
    table.insert(0, "clip", list(described))
    missing = {
        clip: {name: why[name] for name in names if name in why}
        for clip, one in described.items()
        for why in [one.missing | one.inapplicable]
    }
    notes = listing.notes + _missing_sentences(missing)
    return DescribedFiles(_with_metadata(table, listing.table), missing, failures, notes)


def _with_defaults(clip: ClipSpec, score: Path | str | None, part: str | None) -> ClipSpec:
    if score is not None and not (clip.score or clip.missing_score):
        clip = replace(clip, score=Path(score).absolute())
    return replace(clip, part=clip.part or part or "")


def _describe(
    clip: ClipSpec, take: Take, sets: list[str] | None, tuning: TuningSettings
) -> tuple[Description, Failure | None]:
    """With the fault of the clip's score, if it has one."""
    fault, no_score = None, "its score was not found" if clip.missing_score else None
    if clip.score and any(entry.needs_score for entry in catalogue(sets)):
        changed = clip.score.stat().st_mtime_ns if clip.score.is_file() else 0
        score = _score(clip.score, clip.part, changed)
        if isinstance(score, Failure):
            fault, no_score = score, "its score could not be read"
        else:
            take = replace(take, score=score)
    return describe_take(take, sets=sets, settings=tuning, no_score=no_score), fault


@lru_cache(maxsize=256)
def _score(path: Path, part: str, changed: int) -> Score | Failure:
    """Read once by each process, and again when `changed` shows that it was edited."""
    try:
        return read_score(path, part=part or None)
    except EarpanelError as error:
        return Failure(str(error))


def _with_metadata(table: pd.DataFrame, clips: pd.DataFrame | None) -> pd.DataFrame:
    """A column named like a descriptor is renamed, so that no model takes it for one."""
    if clips is None:
        return table
    taken = {name: f"{name} (metadata)" for name in clips if meant_by(name) or name == "missing"}
    metadata = clips.rename(columns=taken).set_index("clip").reindex(table["clip"]).fillna("")
    return pd.concat([table, metadata.reset_index(drop=True)], axis=1)


def _missing_sentences(missing: dict[str, dict[str, str]]) -> list[str]:
    clips: dict[str, dict[str, None]] = defaultdict(dict)
    descriptors: dict[str, dict[str, None]] = defaultdict(dict)
    for clip, reasons in missing.items():
        for name, reason in reasons.items():
            clips[reason][clip] = descriptors[reason][name] = None
    return [
        f"Missing for {listed(clips[reason], most=5)}, as {reason}: "
        f"{listed(descriptors[reason], most=3)}."
        for reason in clips
    ]
