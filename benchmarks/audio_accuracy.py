"""Pitch, notes and alignment against labelled recordings and against peers."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import mir_eval
import numpy as np
import pandas as pd
from swift_f0 import SwiftF0, segment_notes

from analysis.audio.contour import to_hz
from analysis.audio.decoding import decode
from analysis.audio.pitch_settings import PitchSettings
from analysis.audio.score import Score
from analysis.audio.take import Take, read_score
from benchmarks.measuring import data_folder, hardware, peer_python, print_table, run_command

Track = tuple[np.ndarray, np.ndarray]
PARTS = ["violin", "clarinet", "saxophone", "bassoon"]


def run_peer(tracker: str, files: Sequence[Path]) -> dict[str, Any]:
    python = peer_python("pitch", "essentia", "praat-parselmouth")
    script = Path(__file__).with_name("pitch_peers.py")
    return json.loads(run_command(python, "-P", script, tracker, *files).stdout)


def peer_tracks(tracker: str, files: Sequence[Path]) -> list[Track]:
    return [(np.array(times), np.array(hz)) for times, hz in run_peer(tracker, files)["contours"]]


def our_tracks(method: str, files: Sequence[Path]) -> list[Track]:
    contours = [Take(file, pitch=PitchSettings(method)).contour for file in files]
    return [(contour.times, contour.hz) for contour in contours]


def swift_f0(file: Path) -> Any:
    recording = decode(file)
    return SwiftF0(threads=1).detect(recording.mono(), recording.rate)


def swift_f0_tracks(files: Sequence[Path]) -> list[Track]:
    found = map(swift_f0, files)
    return [(one.timestamps, np.where(one.confidence >= 0.5, one.pitch_hz, 0)) for one in found]


def pitch_scores(files: Sequence[Path], tracks: Sequence[Track]) -> list[float]:
    """F1 as the mean over files and over pooled frames, and the right frames' median error."""
    counts, errors = [], []
    for file, track in zip(files, tracks, strict=True):
        times, hz = np.loadtxt(file.with_suffix(".f0.csv"), delimiter=",").T
        labelled, truth, voiced, cents = mir_eval.melody.to_cent_voicing(times, hz, *track)
        error = np.abs(cents - truth)[(labelled > 0) & (voiced > 0)]
        errors.append(error[error < 50])
        counts.append([2 * len(errors[-1]), labelled.sum() + voiced.sum()])
    right, claimed = np.array(counts).T
    median = np.median(np.concatenate(errors))
    return [np.mean(right / claimed), right.sum() / claimed.sum(), median]


def note_scores(files: Sequence[Path], find: Callable[[Path], list[Any]]) -> list[float]:
    """Precision, recall and F-measure, as means over files."""
    scores = []
    for file in files:
        truth, found = pd.read_csv(file.with_suffix(".notes.csv")).to_numpy(), np.array(find(file))
        scores.append(
            mir_eval.transcription.precision_recall_f1_overlap(
                *(truth[:, :2], to_hz(truth[:, 2]), found[:, :2], found[:, 2]),
                onset_tolerance=0.1,
                offset_ratio=None,
            )[:3]
        )
    return np.mean(scores, axis=0).tolist()


def our_notes(file: Path) -> list[Any]:
    return [(note.onset, note.offset, to_hz(note.midi)) for note in Take(file).notes]


def swift_f0_notes(file: Path) -> list[Any]:
    return [(note.start, note.end, note.pitch_hz) for note in segment_notes(swift_f0(file))]


def stem_score(file: Path) -> Score:
    piece, instrument = file.stem.split("-")
    return read_score(file.with_name(f"{piece}.mid"), part=PARTS.index(instrument) + 1)


def labelled_notes(score: Score, onsets: np.ndarray, midi: np.ndarray) -> list[int]:
    """The score note of each label. The labels leave out a few repeated notes."""
    written, heard = (np.flatnonzero(np.diff(line, prepend=-1)) for line in (score.midi, midi))
    assert np.array_equal(score.midi[written], midi[heard])
    expected = np.interp(score.onsets, score.onsets[written], onsets[heard])
    indices = []
    for notes, times in zip(
        np.split(np.arange(len(score)), written[1:]), np.split(onsets, heard[1:]), strict=True
    ):
        choices = map(list, combinations(notes, len(times)))
        indices += min(choices, key=lambda choice: np.abs(expected[choice] - times).sum())
    return indices


def onset_errors(file: Path) -> np.ndarray:
    """In seconds, for each labelled note; infinite if it was not found."""
    score, truth = stem_score(file), pd.read_csv(file.with_suffix(".onsets.csv")).to_numpy().T
    found = {note.score_index: note.onset for note in Take(file, score=score).alignment.notes}
    return np.abs([found.get(index, np.inf) for index in labelled_notes(score, *truth)] - truth[0])


def main() -> None:
    data = data_folder()
    print(hardware())
    stems = sorted(data.glob("pitch/instruments/*.flac"))
    trackers = {
        "Earpanel": partial(our_tracks, "swift-f0"),
        "Earpanel, `--method pyin`": partial(our_tracks, "pyin"),
        "SwiftF0": swift_f0_tracks,
        "Praat": partial(peer_tracks, "praat"),
        "MELODIA": partial(peer_tracks, "melodia"),
    }
    for title, files in {
        "instruments": stems,
        "humming": sorted(data.glob("*/humming/*.wav")),
    }.items():
        rows = ([name, *pitch_scores(files, track(files))] for name, track in trackers.items())
        print_table(f"Pitch, {title}", ["Tracker", "F1", "F1, pooled", "Median cents"], rows)
    sung = sorted(data.glob("sight-singing/*.mp3"))
    finders = {"Earpanel": our_notes, "SwiftF0's segmenter": swift_f0_notes}
    rows = ([name, *note_scores(sung, find)] for name, find in finders.items())
    print_table("Notes, sight-singing", ["Method", "Precision", "Recall", "F-measure"], rows)
    errors = np.concatenate([onset_errors(file) for file in stems])
    print_table(
        "Aligned onsets, instruments",
        ["Notes", "Within 100 ms", "Within 50 ms", "Median ms"],
        [[len(errors), np.mean(errors <= 0.1), np.mean(errors <= 0.05), 1000 * np.median(errors)]],
    )


if __name__ == "__main__":
    main()
