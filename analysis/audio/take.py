"""One performance and all that is heard in it, each step done once and only when asked for."""

from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from pathlib import Path

from analysis.audio.alignment import Alignment, align
from analysis.audio.contour import Contour
from analysis.audio.contour_files import read_contour
from analysis.audio.decoding import Recording, decode
from analysis.audio.melody import Melody, Note
from analysis.audio.notes import find_notes
from analysis.audio.pitch import track_pitch
from analysis.audio.pitch_settings import DEFAULT_PITCH, PitchSettings
from analysis.audio.score import MAX_BYTES, Score
from analysis.audio.sonification import beside_contour, sonify
from analysis.audio.spectrum import Samples, analysis_signal
from analysis.audio.suffixes import AUDIO_SUFFIXES, CONTOUR_SUFFIXES
from analysis.errors import EarpanelError


@dataclass(frozen=True, eq=False)
class Take:
    """`source` is audio or a contour; a path is a contour if it or `name` ends like a table.

    `start` and `end` cut an excerpt, in seconds, and every time found counts from `start`.
    Messages call the source `name`, or else by its file name. `tracked` is the `contour` that
    the same take had before, which spares tracking it again.
    """

    source: Path | Recording | Contour
    _: KW_ONLY
    start: float | None = None
    end: float | None = None
    score: Score | None = None
    pitch: PitchSettings = DEFAULT_PITCH
    name: str | None = None
    tracked: Contour | None = None

    @property
    def has_audio(self) -> bool:
        if isinstance(self.source, Path):
            return not _is_contour(self.source, self.name)
        return isinstance(self.source, Recording)

    def sound(self, *, with_contour: bool = False) -> Recording:
        """What there is to hear: the audio, or a contour as a tone.

        `with_contour` puts the audio on the left and its tracked pitch on the right.
        """
        source = self.source
        if isinstance(source, Contour) or not self.has_audio:
            return sonify(self.contour, name=self.name or "the contour")
        recording = decode(source, name=self.name) if isinstance(source, Path) else source
        recording = recording.excerpt(self.start, self.end)
        return beside_contour(recording, self.contour) if with_contour else recording

    @cached_property
    def signal(self) -> Samples | None:
        """As `analysis_signal` gives it; a contour has none."""
        return analysis_signal(self.sound()) if self.has_audio else None

    @cached_property
    def contour(self) -> Contour:
        if self.tracked is not None:
            return self.tracked
        if self.signal is not None:
            return track_pitch(self.signal, self.pitch)
        source, name = self.source, self.name
        if isinstance(source, Path):
            name = name or source.name
            source = read_contour(source, name=name)
        assert isinstance(source, Contour)
        return source.excerpt(self.start, self.end, name=name or "the contour")

    @cached_property
    def melody(self) -> Melody:
        return Melody(self.contour)

    @cached_property
    def notes(self) -> list[Note]:
        """As found without the score."""
        return find_notes(self.melody)

    @cached_property
    def alignment(self) -> Alignment | None:
        """None without a score, or without notes."""
        if self.score is None or not self.notes:
            return None
        return align(self.melody, self.notes, self.score)


def _is_contour(path: Path, name: str | None) -> bool:
    return bool({path.suffix.lower(), Path(name or "").suffix.lower()} & CONTOUR_SUFFIXES)


def read_source(path: Path, *, name: str | None = None) -> Recording | Contour:
    """A whole file, for several takes to be cut from."""
    return (read_contour if _is_contour(path, name) else decode)(path, name=name)


def read_score(path: Path, *, part: str | int | None = None, name: str | None = None) -> Score:
    """MIDI or MusicXML; or a reference recording or contour, if `name`'s extension is of one.

    `part` is a part's name or its number from 1. `name` is the file's name unless given.
    """
    name = name or path.name
    suffix = Path(name).suffix.lower()
    if suffix in AUDIO_SUFFIXES | CONTOUR_SUFFIXES:
        sung = Take(read_source(path, name=name)).notes
        notes = [(note.onset, note.duration, note.midi) for note in sung]
        return Score.from_notes(notes, name=name)
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise EarpanelError(f"{name}: the score cannot be read ({error.strerror}).") from error
    if len(content) > MAX_BYTES:
        raise EarpanelError(f"{name}: a score may be at most {MAX_BYTES // 2**20} MB.")
    if content.startswith(b"MThd"):
        from analysis.audio.midi import read_midi

        return read_midi(content, part, name)
    from analysis.audio.musicxml import read_musicxml

    return read_musicxml(content, part, name)
