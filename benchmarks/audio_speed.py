"""CPU time from audio to all descriptors, beside MELODIA's pitch; and the cost of long takes."""

import tempfile
from functools import partial
from pathlib import Path

import mido
import numpy as np
import soundfile
import soxr

from analysis.audio.decoding import decode
from analysis.audio.take import Take
from analysis.descriptors.description import describe_take
from benchmarks.audio_accuracy import run_peer, stem_score
from benchmarks.measuring import (
    EARPANEL,
    data_folder,
    hardware,
    print_table,
    run_command,
    time_call,
)

ROUNDS = 3
RATE = 48_000


def describe(file: Path) -> None:
    score = stem_score(file) if file.parent.name == "instruments" else None
    describe_take(Take(file, score=score))


def beside_melodia(title: str, files: list[Path]) -> list[object]:
    """The two take turns, and each keeps its best round on every file."""
    seconds = sum(decode(file).duration for file in files)
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append([time_call(partial(describe, file), repeats=1)[0] for file in files])
        theirs.append(run_peer("melodia", files)["cpu"])
    mine, peers = (1000 * np.min(cpu, axis=0).sum() / seconds for cpu in (ours, theirs))
    return [title, seconds, mine, peers, mine / peers]


def long_take(stem: Path, minutes: int, folder: Path) -> list[object]:
    """One stem played over and over, as 48 kHz stereo, with its part written out as often."""
    recording, score = decode(stem), stem_score(stem)
    times = int(np.ceil(60 * minutes / recording.duration))
    samples = np.tile(soxr.resample(recording.mono(), recording.rate, RATE), times)
    soundfile.write(folder / "take.wav", np.column_stack([samples, samples]), RATE)
    track = mido.MidiTrack()
    for length, midi in [*zip(score.lengths, score.midi, strict=True)] * times:
        track.append(mido.Message("note_on", note=round(midi)))
        track.append(mido.Message("note_off", note=round(midi), time=round(480 * length)))
    mido.MidiFile(tracks=[track]).save(folder / "take.mid")
    run = run_command(*EARPANEL, "describe", folder / "take.wav", "--score", folder / "take.mid")
    seconds = len(samples) / RATE
    return [seconds / 60, times * len(score), run.cpu, 1000 * run.cpu / seconds, run.peak_mb]


def main() -> None:
    data = data_folder()
    print(hardware())
    stems = sorted(data.glob("pitch/instruments/*.flac"))
    describe(stems[0])  # loads the network
    sets = {
        "Instruments, with scores": stems[:4],
        "Singing": sorted(data.glob("singing/audio/*_0.flac"))[::2],
        "Sight-singing": sorted(data.glob("sight-singing/*.mp3"))[::5],
    }
    print_table(
        "CPU milliseconds a second of audio",
        ["Recordings", "Seconds", "Earpanel, all descriptors", "MELODIA, pitch", "Ratio"],
        (beside_melodia(title, files) for title, files in sets.items()),
    )
    with tempfile.TemporaryDirectory() as folder:
        violin = data / "pitch/instruments/01-violin.flac"
        print_table(
            "`earpanel describe` on one long take with its score, start-up included",
            ["Minutes", "Notes", "CPU s", "CPU ms a second", "Peak MB"],
            (long_take(violin, minutes, Path(folder)) for minutes in (2, 10, 20)),
        )
    commands = {
        "One recording": [data / "singing/audio/BAND_0.flac"],
        "80 recordings": [data / "singing/audio"],
        "391 contours with scores": [data / "exam/contours", "--clips", data / "exam/clips.csv"],
    }
    runs = (
        (title, run_command(*EARPANEL, "describe", *words)) for title, words in commands.items()
    )
    print_table(
        "`earpanel describe`, whole command",
        ["Input", "Wall s", "CPU s"],
        ([title, run.wall, run.cpu] for title, run in runs),
    )


if __name__ == "__main__":
    main()
