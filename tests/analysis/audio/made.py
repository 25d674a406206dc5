"""Takes and scores whose truth is known, because they are built from it."""

import mido
import numpy as np
import soundfile

from analysis.audio.contour import STEP, Contour, to_hz
from analysis.audio.decoding import Recording
from analysis.audio.score import Score
from analysis.audio.voice import RATE, SungNote, Voice, sing

TUNE = [60, 62, 64, 65, 67, 69, 67, 64, 65, 62, 59, 60]


def contour_of(pitches, seconds=0.5, gap=0.0):
    """Level notes, each ending in a `gap`."""
    lengths = np.broadcast_to(seconds, len(pitches))
    notes = [
        np.append(np.full(round((length - gap) / STEP), to_hz(midi)), np.zeros(round(gap / STEP)))
        for midi, length in zip(pitches, lengths, strict=True)
    ]
    return Contour(np.concatenate(notes))


def score_of(pitches, lengths=1.0):
    lengths = np.broadcast_to(lengths, len(pitches))
    return Score.from_notes(zip(np.cumsum(lengths) - lengths, lengths, pitches, strict=True))


def sung(pitches, seconds=0.4, **voice):
    """A synthetic voice; its first note starts at 0.25 s."""
    notes = [SungNote(midi, seconds) for midi in pitches]
    return Recording(sing(notes, Voice(**voice), seed=1)[None], RATE)


def tone(hz, seconds=1.0, harmonics=(1, 0.5, 0.3, 0.2), rate=16_000):
    """`hz` is a number, or a value for each sample."""
    phase = 2 * np.pi * np.cumsum(np.broadcast_to(hz, round(seconds * rate))) / rate
    samples = sum(level * np.sin(number * phase) for number, level in enumerate(harmonics, 1))
    return Recording((0.2 * samples).astype(np.float32)[None], rate)


def noise(seconds=1.0):
    samples = np.random.default_rng(0).normal(0, 0.1, (1, round(seconds * 16_000)))
    return Recording(samples.astype(np.float32), 16_000)


def save_audio(path, recording):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, recording.samples.T, recording.rate)
    return path


def save_contour(path, contour):
    """As MELODIA does."""
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, np.column_stack([contour.times, contour.hz]), "%.4f", "\t")
    return path


def save_midi(path, **parts):
    """A named track of quarter notes for each part."""
    file = mido.MidiFile()
    for title, pitches in parts.items():
        track = file.add_track(title)
        for midi in pitches:
            track.append(mido.Message("note_on", note=midi))
            track.append(mido.Message("note_off", note=midi, time=file.ticks_per_beat))
    path.parent.mkdir(parents=True, exist_ok=True)
    file.save(path)
    return path
