"""Adding recordings, scores and a clip table to a study, together or in any order."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from django.db import transaction

from analysis.audio.clip_specs import ClipList, ClipSpec, list_clips
from analysis.audio.folders import Found
from analysis.audio.pitch_settings import PitchSettings
from analysis.audio.take import read_score
from analysis.errors import EarpanelError, listed
from analysis.progress import Progress, unwatched
from analysis.votes.wording import counted
from annotate.archive.images import attach_images, is_image
from annotate.archive.models import KeptFile
from annotate.jobs.queue import enqueue
from annotate.listening import places
from annotate.listening.arranging import arrange
from annotate.studies.batches import in_batches
from annotate.studies.intake import queue_intake
from annotate.studies.models import NAME_LENGTH, Clip, Study
from annotate.studies.questions import storable
from annotate.studies.storage import folder_of, local_copy, store_path

# What the study already has takes part in matching under these paths, which are never opened.
_EARLIER = Path("/earlier")
_SOUND = ("original", "start", "end")
_SCORE = ("score", "score_name", "part")
_DETAILS = ("performer", "metadata", "pitch", *_SCORE)


@dataclass
class _Files:
    """Each file's name in the storage, which it enters when first asked for."""

    study: Study
    stored: dict[Path, str] = field(default_factory=dict)

    def __getitem__(self, path: Path) -> str:
        if path not in self.stored:
            self.stored[path] = store_path(path, folder=folder_of(self.study.pk))
        return self.stored[path]


def import_clips(
    study: Study,
    found: Found,
    table: Path | None = None,
    *,
    confined: bool,
    progress: Progress = unwatched,
) -> list[str]:
    """Store the files and queue their intake. Returns what was taken in and what was not.

    If `confined`, the table can name no file but those found and those that the study has.
    """
    files = _Files(study)
    earlier = {clip.name: clip for clip in study.clips.exclude(role=Clip.Role.ANCHOR)}
    listing = _listing(study, _with_earlier(found, earlier, files), table, confined)
    notes = list(listing.notes)
    in_table = set() if listing.table is None else set(listing.table["clip"])
    added, changed = [], []
    for done, spec in enumerate(listing.clips, 1):
        old, is_new_file = earlier.get(spec.name), not spec.file.is_relative_to(_EARLIER)
        is_new_row = table is not None and spec.name in in_table
        if is_new_file or is_new_row or (old and spec.score and not old.score):
            clip = _clip(study, spec, files)
            if old and _fields(old, _SOUND) == _fields(clip, _SOUND):
                for name in _DETAILS if is_new_row else _SCORE if clip.score else ():
                    setattr(old, name, getattr(clip, name))
                changed.append(old)
            elif _makes_room(old, clip, notes):
                added.append(clip)
        progress(done, len(listing.clips))
    _drop_uncut(earlier, listing, added)
    _save(study, added, changed)
    KeptFile.keep(study, KeptFile.Role.SCORE, [(path.name, files[path]) for path in found.scores])
    if table:
        KeptFile.keep(study, KeptFile.Role.CLIP_TABLE, [(table.name, files[table])])
    enqueue("describe", study.pk)
    notes += attach_images(
        study, found.others, folder=table.parent if table and not confined else None
    )
    notes += arrange(study)
    if study.beside.get("image"):
        found = replace(found, others=[path for path in found.others if not is_image(path)])
    return [*_summary(added, changed, found, table), *notes, *_score_faults(added + changed)]


def _with_earlier(found: Found, earlier: dict[str, Clip], files: _Files) -> Found:
    takes, scores = {}, list(found.scores)
    for clip in earlier.values():
        if clip.name not in found.takes:
            takes[clip.name] = _EARLIER / Path(clip.original).stem / clip.file_name
            files.stored[takes[clip.name]] = clip.original
    replaced = {path.name for path in found.scores}
    for kept in files.study.kept_files.filter(role=KeptFile.Role.SCORE):
        if kept.name not in replaced:
            scores.append(_EARLIER / Path(kept.stored).stem / kept.name)
            files.stored[scores[-1]] = kept.stored
    return Found(takes | found.takes, scores, found.others)


def _listing(study: Study, found: Found, table: Path | None, confined: bool) -> ClipList:
    pitch = PitchSettings.from_dict(study.pitch)
    if table is not None:
        return list_clips(found, table, table_name=table.name, pitch=pitch, confined=confined)
    with _kept_table(study) as kept:
        try:
            return list_clips(
                found, kept, table_name=kept.name if kept else None, pitch=pitch, confined=True
            )
        except EarpanelError as error:
            return ClipList(list_clips(found).clips, [f"The clip table was not used. {error}"])


@contextmanager
def _kept_table(study: Study) -> Iterator[Path | None]:
    if kept := study.kept_files.filter(role=KeptFile.Role.CLIP_TABLE).last():
        with local_copy(kept.stored, called=kept.name) as path:
            yield path
    else:
        yield None


def _clip(study: Study, spec: ClipSpec, files: _Files) -> Clip:
    return Clip(
        study=study,
        name=spec.name,
        file_name=storable(spec.file.name),
        original=files[spec.file],
        start=spec.start,
        end=spec.end,
        performer=spec.performer,
        metadata=spec.metadata,
        score=files[spec.score] if spec.score else "",
        score_name=storable(spec.score.name) if spec.score else "",
        part=spec.part,
        pitch=spec.pitch,
    )


def _fields(clip: Clip, names: tuple[str, ...]) -> list[object]:
    return [getattr(clip, name) for name in names]


def _makes_room(old: Clip | None, clip: Clip, notes: list[str]) -> bool:
    """A clip that nobody has heard gives way to another excerpt of its recording, and to another
    recording of its name only if it could not be used."""
    if len(clip.name) > NAME_LENGTH:
        notes.append(f"{listed([clip.name])}: left out, as a name may have {NAME_LENGTH} letters.")
        return False
    if old is None:
        return True
    failed = old.intake is not None and bool(old.intake.error)
    if (failed or old.original == clip.original) and remove_if_unheard(old):
        return True
    notes.append(
        f"{clip.file_name}: left out, as the study has another sound called {listed([clip.name])}. "
        "Give it another name or, if nobody has heard that clip, remove it first."
    )
    return False


@transaction.atomic
def remove_if_unheard(clip: Clip) -> bool:
    places.lock_all(clip.study)
    if clip.slots.exists() or clip.votes.exists():
        return False
    clip.delete()
    return True


def _drop_uncut(earlier: dict[str, Clip], listing: ClipList, added: list[Clip]) -> None:
    """A whole recording stops being a clip once a table cuts it into excerpts."""
    cut = {clip.original for clip in added}
    names = {spec.name for spec in listing.clips}
    for clip in earlier.values():
        if clip.name not in names and clip.original in cut and clip.start is clip.end is None:
            remove_if_unheard(clip)


def _save(study: Study, added: list[Clip], changed: list[Clip]) -> None:
    for clips in in_batches(added):
        with transaction.atomic():
            Clip.objects.bulk_create(clips)
            for group in study.groups.all():
                places.add_tallies(group, clips)
            queue_intake(clips)
    for clips in in_batches(changed):
        Clip.objects.bulk_update(clips, _DETAILS)
    study.mark_changed()


def _summary(added: list[Clip], changed: list[Clip], found: Found, table: Path | None) -> list[str]:
    unused = [path.name for path in found.others if path != table]
    lines = {
        f"Added {counted(len(added), 'clip')}.": added,
        f"Brought {counted(len(changed), 'clip')} that the study already had up to date.": changed,
        f"Kept {counted(len(found.scores), 'score')}, for the clip table to name.": found.scores,
        f"Not audio, a contour or a score, and so not used: {listed(unused)}.": unused,
    }
    return [line for line, subjects in lines.items() if subjects]


def _score_faults(clips: list[Clip]) -> Iterator[str]:
    for stored, name, part in sorted({(c.score, c.score_name, c.part) for c in clips if c.score}):
        try:
            with local_copy(stored, called=name) as path:
                read_score(path, part=part or None, name=name)
        except EarpanelError as error:
            yield f"{error} Until that is mended, its clips are described without a score."
