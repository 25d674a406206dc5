"""The sample study: synthesised singing with known faults, and simulated raters.

It is written as ordinary files, so that it enters the site exactly as a researcher's study does.
"""

import csv
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from django.conf import settings
from scipy.special import expit

from analysis.audio.voice import RATE, SungNote, Voice, sing
from analysis.progress import Progress, unwatched
from annotate.archive.study_file import create_and_take_in
from annotate.results.reports import report_on
from annotate.results.viewpoint import Viewpoint
from annotate.studies.models import Study

SINGERS = 20
SEED = 1
# The openings of traditional tunes: semitones above the tonic, and lengths in beats.
TUNES: dict[str, tuple[list[int], list[float]]] = {
    "Twinkle, Twinkle": ([0, 0, 7, 7, 9, 9, 7, 5, 5, 4, 4, 2, 2, 0], [1, 1, 1, 1, 1, 1, 2] * 2),
    "Frère Jacques": ([0, 2, 4, 0, 0, 2, 4, 0, 4, 5, 7, 4, 5, 7], [*[1] * 10, 2, 1, 1, 2]),
    "London Bridge": ([7, 9, 7, 5, 4, 5, 7, 2, 4, 5, 4, 5, 7], [1.5, 0.5, 1, 1, *[1, 1, 2] * 3]),
}
FAULTS = ("drift", "wrong-intervals", "bad-passage")


@dataclass(frozen=True)
class Panel:
    """Simulated raters, who call a take bad when its audible error passes their own threshold."""

    group: str
    size: int
    votes_per_clip: tuple[int, ...]
    threshold_cents: float
    noise_cents: float


PANELS = (
    Panel("expert", size=3, votes_per_clip=(3,), threshold_cents=17, noise_cents=2),
    # An even number on some clips leaves ties for the visitor's vote to break.
    Panel("volunteer", size=12, votes_per_clip=(4, 4, 5, 7), threshold_cents=27, noise_cents=7),
)

STUDY_FILE = """\
title = "Sample study: is it in tune?"
simulated = true
seed = 1
clips = "audio"
clip_table = "clips.csv"
votes = "votes.csv"
instructions = "Judge only whether the singer keeps their tuning from the first note to the \
last. Ignore the voice, the rhythm and whether you like the tune."

[[questions]]
name = "tuning"
prompt = "Does the singer stay in tune?"
kind = "choice"
options = ["good", "bad"]
captions = { good = "stays in tune", bad = "goes out of tune" }

[groups.expert]
access = "invite"
votes_per_clip = 5
invite = ["visitor"]

[groups.volunteer]
access = "link"
votes_per_clip = 9
"""


def build_sample(progress: Progress = unwatched) -> Study:
    """The open study, with its results and models queued for the workers."""
    with tempfile.TemporaryDirectory() as folder:
        study_file = write_sample(Path(folder), progress)
        study = create_and_take_in(study_file, opened=True, progress=progress)
    report_on(study.questions.get(), Viewpoint())
    return study


def write_sample(folder: Path, progress: Progress = unwatched) -> Path:
    """Write the recordings, tables and study file, and return the study file."""
    rng = np.random.default_rng(SEED)
    (folder / "audio").mkdir()
    clips, errors = [("clip", "performer", "melody")], {}
    songs = []
    for singer in range(1, SINGERS + 1):
        voice, tonic = _singer(rng)
        for tune in TUNES:
            fault = str(rng.choice(FAULTS)) if rng.random() < 0.6 else "in-tune"
            name = f"synthesised-{len(clips):02}-{fault}"
            cents = _errors_in_cents(fault, len(TUNES[tune][0]), rng)
            file = folder / "audio" / f"{name}.flac"
            songs.append((file, _notes(tune, tonic, cents, rng), voice, len(clips)))
            clips.append((name, f"synthesised-singer-{singer:02}", tune))
            errors[name] = float(cents.std())
    with ThreadPoolExecutor(settings.JOB_THREADS) as pool:
        for done, _ in enumerate(pool.map(_record, *zip(*songs, strict=True)), 1):
            progress(done, len(songs))
    _write_csv(folder / "clips.csv", clips)
    _write_csv(folder / "votes.csv", [("clip", "rater", "group", "label"), *_votes(errors, rng)])
    (folder / "study.toml").write_text(STUDY_FILE, encoding="utf-8")
    return folder / "study.toml"


def _record(file: Path, notes: list[SungNote], voice: Voice, seed: int) -> None:
    soundfile.write(file, sing(notes, voice, seed=seed), RATE)


def _singer(rng: np.random.Generator) -> tuple[Voice, float]:
    """A voice, and a tonic that suits it and is on no piano key in particular."""
    high = rng.random() < 0.5
    voice = Voice(
        formant_scale=rng.normal(1.17 if high else 1, 0.025),
        vibrato_hz=rng.uniform(5, 6.2),
        vibrato_cents=rng.uniform(10, 30),
        wander_cents=rng.uniform(3, 6),
        breathiness=rng.uniform(0.015, 0.05),
    )
    return voice, rng.uniform(57, 62) if high else rng.uniform(46, 51)


def _errors_in_cents(fault: str, notes: int, rng: np.random.Generator) -> np.ndarray:
    cents = rng.normal(0, rng.uniform(3, 9), notes)
    direction = rng.choice([-1, 1])
    if fault == "drift":
        cents += direction * np.linspace(0, rng.uniform(60, 170), notes)
    elif fault == "wrong-intervals":
        cents += rng.normal(0, rng.uniform(18, 48), notes)
    elif fault == "bad-passage":
        start = rng.integers(3, notes - 5)
        cents[start : start + 4] += direction * rng.uniform(40, 75, 4)
    return cents


def _notes(tune: str, tonic: float, cents: np.ndarray, rng: np.random.Generator) -> list[SungNote]:
    beat, vowel = rng.uniform(0.38, 0.46), str(rng.choice(list("aaoue")))
    notes = []
    for degree, beats, error in zip(*TUNES[tune], cents, strict=True):
        seconds = beats * beat * rng.normal(1, 0.025)
        breath = 0.16 if beats >= 2 else 0
        notes.append(SungNote(tonic + degree + error / 100, seconds - breath, vowel))
        if breath:
            notes.append(SungNote(None, breath, vowel))
    return notes


def _votes(errors: dict[str, float], rng: np.random.Generator) -> Iterator[tuple[str, ...]]:
    for panel in PANELS:
        thresholds = rng.normal(panel.threshold_cents, panel.noise_cents / 2, panel.size)
        for clip, error in errors.items():
            for rater in rng.permutation(panel.size)[: rng.choice(panel.votes_per_clip)]:
                bad = rng.random() < expit((error - thresholds[rater]) / panel.noise_cents)
                name = f"simulated-{panel.group}-{rater + 1:02}"
                yield clip, name, panel.group, "bad" if bad else "good"


def _write_csv(path: Path, rows: list) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
