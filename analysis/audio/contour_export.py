"""Saves the contour of each of many clips, as a table and as sound."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from analysis.audio.batch import Failure, for_each_take
from analysis.audio.clip_specs import ClipSpec
from analysis.audio.contour_files import contour_csv
from analysis.audio.pitch_settings import DEFAULT_PITCH, PitchSettings
from analysis.audio.take import Take
from analysis.errors import EarpanelError, listed
from analysis.files.writing import write_file
from analysis.progress import Progress, unwatched


@dataclass(frozen=True)
class SavedContours:
    notes: list[str]
    failures: list[str]


def save_contours(
    clips: Sequence[ClipSpec],
    folder: Path,
    *,
    listen: bool = False,
    pitch: PitchSettings = DEFAULT_PITCH,
    jobs: int | None = None,
    progress: Progress = unwatched,
) -> SavedContours:
    """As `<clip>.csv`, and to `listen` to as `<clip>.pitch.mp3`."""
    inputs = {clip.file.resolve() for clip in clips}
    for clip in clips:
        name = Path(clip.name)
        if name.anchor or ".." in name.parts:
            raise EarpanelError(f"The clip “{clip.name}” has a name that leads out of {folder}.")
        if (table := folder / f"{clip.name}.csv").resolve() in inputs:
            raise EarpanelError(f"{table} is one of the inputs. Save to another folder.")
    work = partial(_save, folder=folder.absolute(), listen=listen)
    results = for_each_take(clips, work, pitch=pitch, jobs=jobs, progress=progress)
    failures = [result.message for result in results.values() if isinstance(result, Failure)]
    notes = []
    if pitchless := [name for name, has_pitch in results.items() if has_pitch is False]:
        notes.append(f"No pitch was found in {listed(pitchless)}.")
    if count := len(clips) - len(failures):
        notes.append(f"Saved {count:,} contour{'s' * (count > 1)} in {folder}")
    return SavedContours(notes, list(dict.fromkeys(failures)))


def _save(clip: ClipSpec, take: Take, folder: Path, listen: bool) -> bool:
    """Whether the take has any pitch."""
    table, has_pitch = folder / f"{clip.name}.csv", bool(take.contour.voiced.any())
    table.parent.mkdir(parents=True, exist_ok=True)
    write_file(contour_csv(take.contour), table)
    if listen and has_pitch:
        from analysis.audio.playable import playable_copy

        sound = playable_copy(take.sound(with_contour=True))
        write_file(sound.content, table.with_suffix(f".pitch{sound.suffix}"))
    return has_pitch
