"""Scores from MIDI files. A part is one channel of one track; drums are left out."""

from bisect import bisect_right
from collections import defaultdict, deque
from dataclasses import dataclass, field
from io import BytesIO

import mido

from analysis.audio.score import Score, Written, choose_part
from analysis.errors import EarpanelError

_MAX_BYTES = 2 * 2**20
_DRUMS = 9
_PARAMETER_CONTROLS = (101, 100)
_DATA_CONTROL = 6


@dataclass
class _Channel:
    """Times are in ticks."""

    notes: list[Written] = field(default_factory=list)
    sounding: dict[int, deque[int]] = field(default_factory=lambda: defaultdict(deque))
    bends: list[tuple[int, float]] = field(default_factory=lambda: [(0, 0.0)])
    controls: dict[int, int] = field(default_factory=dict)
    bend_range: int = 2

    def play(self, message: mido.Message, now: int) -> None:
        if message.type == "note_on" and message.velocity:
            self.sounding[message.note].append(now)
        elif message.type in ("note_on", "note_off"):
            self.release(message.note, now)
        elif message.type == "pitchwheel":
            self.bends.append((now, message.pitch / 8192 * self.bend_range))
        elif message.type == "control_change":
            self.controls[message.control] = message.value
            sets_range = all(self.controls.get(control) == 0 for control in _PARAMETER_CONTROLS)
            if message.control == _DATA_CONTROL and sets_range:
                self.bend_range = message.value

    def release(self, key: int, now: int) -> None:
        if self.sounding[key]:
            onset = self.sounding[key].popleft()
            # The bend at a note's middle is how MIDI writes a microtone.
            middle = bisect_right(self.bends, (onset + now) / 2, key=lambda bend: bend[0]) - 1
            self.notes.append((onset, now - onset, key + self.bends[middle][1]))


def read_midi(content: bytes, part: str | int | None, name: str) -> Score:
    if len(content) > _MAX_BYTES:
        raise EarpanelError(f"{name}: a MIDI file may be at most {_MAX_BYTES // 2**20} MB.")
    try:
        file = mido.MidiFile(file=BytesIO(content), clip=True)
    except (OSError, EOFError, ValueError, LookupError, mido.KeySignatureError) as error:
        cause = str(error) or "it ends too early"
        raise EarpanelError(f"{name}: this MIDI file is damaged ({cause}).") from error
    parts = [(_title(track), notes) for track in file.tracks for notes in _channels(track)]
    notes = parts[choose_part([title for title, _ in parts], part, name)][1]
    ticks = abs(file.ticks_per_beat) or 1
    in_beats = [(onset / ticks, length / ticks, midi) for onset, length, midi in notes]
    return Score.from_notes(in_beats, name=name)


def _title(track: mido.MidiTrack) -> str:
    """MIDI names no encoding: today's programs write UTF-8, and older ones Latin-1."""
    title = track.name.replace("\0", "").strip()
    try:
        return title.encode("latin-1").decode()
    except UnicodeDecodeError:
        return title


def _channels(track: mido.MidiTrack) -> list[list[Written]]:
    channels: dict[int, _Channel] = defaultdict(_Channel)
    now = 0
    for message in track:
        now += message.time
        if not message.is_meta and getattr(message, "channel", _DRUMS) != _DRUMS:
            channels[message.channel].play(message, now)
    for channel in channels.values():
        for key in channel.sounding:
            channel.release(key, now)
    return [channel.notes for _, channel in sorted(channels.items()) if channel.notes]
