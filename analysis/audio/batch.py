"""The same work on the takes of many clips, on all cores. A clip that fails stops no other."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from analysis.audio.clip_specs import ClipSpec
from analysis.audio.contour import Contour
from analysis.audio.decoding import Recording
from analysis.audio.pitch_settings import DEFAULT_PITCH, PitchSettings
from analysis.audio.take import Take, read_source
from analysis.errors import EarpanelError
from analysis.progress import Progress, unwatched

Result = TypeVar("Result")
Work = Callable[[ClipSpec, Take], Result]

_QUICK_BYTES = 3 * 2**20  # less is done before other processes could start


@dataclass(frozen=True)
class Failure:
    """`message` names the file and the cause."""

    message: str


def for_each_take(
    clips: Sequence[ClipSpec],
    work: Work[Result],
    *,
    pitch: PitchSettings = DEFAULT_PITCH,
    jobs: int | None = None,
    progress: Progress = unwatched,
) -> dict[str, Result | Failure]:
    """By clip name, in the clips' order. The takes have no score; a file is decoded only once.

    `jobs` is the number of processes, by default one a core.
    """
    by_file = defaultdict(list)
    for clip in clips:
        by_file[clip.file].append(clip)
    results: dict[str, Result | Failure] = {}
    progress(0, len(clips))
    for finished in _run(list(by_file.values()), work, pitch, jobs):
        results |= finished
        progress(len(results), len(clips))
    return {clip.name: results[clip.name] for clip in clips}


def _run(
    files: list[list[ClipSpec]], work: Work[Result], pitch: PitchSettings, jobs: int | None
) -> Iterator[dict[str, Result | Failure]]:
    is_quick = sum(_size(clips[0].file) for clips in files) < _QUICK_BYTES
    if jobs == 1 or len(files) < 2 or (jobs is None and is_quick and pitch.method != "pyin"):
        return (_one_file(clips, work, pitch) for clips in files)
    from joblib import Parallel, cpu_count, delayed

    # The longest first, so that no core is left alone with one at the end.
    files = sorted(files, key=lambda clips: -_size(clips[0].file))
    pool = Parallel(min(jobs or cpu_count(), len(files)), return_as="generator_unordered")
    return pool(delayed(_one_file)(clips, work, pitch) for clips in files)


def _size(file: Path) -> int:
    return file.stat().st_size if file.is_file() else 0


def _one_file(
    clips: list[ClipSpec], work: Work[Result], pitch: PitchSettings
) -> dict[str, Result | Failure]:
    file = clips[0].file
    name = clips[0].name if clips[0].name.endswith(file.name) else file.name
    try:
        source = read_source(file, name=name)
    except EarpanelError as error:
        return {clip.name: Failure(str(error)) for clip in clips}
    return {clip.name: _one_clip(clip, source, name, work, pitch) for clip in clips}


def _one_clip(
    clip: ClipSpec, source: Recording | Contour, name: str, work: Work[Result], pitch: PitchSettings
) -> Result | Failure:
    try:
        settings = pitch.updated(clip.pitch)
        return work(clip, Take(source, start=clip.start, end=clip.end, pitch=settings, name=name))
    except EarpanelError as error:
        return Failure(str(error) if clip.name in name else f"Clip “{clip.name}”: {error}")
