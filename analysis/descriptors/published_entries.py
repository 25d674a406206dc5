"""The catalogue's entries for the descriptors of the two papers."""

from dataclasses import replace
from functools import partial

from analysis.descriptors.descriptor import Descriptor

_tuning = partial(Descriptor, "tuning")
_performance = partial(Descriptor, "performance")
_score = partial(Descriptor, "score", needs_score=True)


def outline(number: int) -> Descriptor:
    meaning = (
        f"Bin {number} of the pitch histogram folded into one semitone. The centre is bin "
        "bps // 2 + 1, so 6 by default."
    )
    return _tuning(f"outline_{number}", "share", meaning)


def _over_notes(first: Descriptor) -> list[Descriptor]:
    letter, number = first.name[0], int(first.name[1:])
    return [
        replace(first, name=f"{letter}{number + i}", meaning=f"{first.meaning}: {word} over notes.")
        for i, word in enumerate(("mean", "standard deviation", "minimum", "maximum"))
    ]


def _histogram(first: Descriptor) -> list[Descriptor]:
    letter, number = first.name[0], int(first.name[1:])
    measures = [
        ("share", "crest, the tallest bin over the sum within 5 bins of it"),
        ("s", "bin resolution, the width of a bin"),
        ("none", "skewness of the bins' heights"),
        ("none", "kurtosis of the bins' heights"),
        ("bin", "roll-off, the first bin at which the running sum reaches 0.85"),
        ("share", "power ratio, the squared height that lies in local maxima"),
    ]
    return [
        replace(first, name=f"{letter}{number + i}", unit=unit, meaning=f"{first.meaning}: {text}.")
        for i, (unit, text) in enumerate(measures)
    ]


# fmt: off
TUNING = [
    _tuning("semitone_std", "cents",
            "Standard deviation of the frames within a semitone, averaged over semitones.",
            "lower"),
    _tuning("semitone_skewness", "none",
            "Skewness of the frames within a semitone, averaged over semitones."),
    _tuning("semitone_kurtosis", "none",
            "Kurtosis (3 if normal) of the frames within a semitone, averaged over semitones.",
            "higher"),
    _tuning("peak_deviation", "cents",
            "Mean distance from the histogram's peaks to the nearest centre of a semitone.",
            "lower"),
    _tuning("maxima_deviation", "cents",
            "Mean distance from each semitone's tallest bin to its centre.", "lower"),
    _tuning("pit_deviation", "cents",
            "Mean distance from the histogram's pits to the nearest edge of a semitone.", "lower"),
    _tuning("tuning_hz", "Hz",
            "The tuning frequency: the A of the grid that best fits the histogram, to one bin.",
            about_quality=False),
]

PERFORMANCE = [
    _performance("N1", "share",
                 "Frames within the fullest 30 cents, once all semitones are folded into one.",
                 "higher"),
    *_over_notes(_performance("N2", "semitones", "Standard deviation of a note's pitch", "lower")),
    *_over_notes(_performance("N6", "share",
                              "A note's frames more than one standard deviation from its mean")),
    _performance("N10", "share",
                 "Steady notes. The paper calls them in tune, but a steady wrong note passes and "
                 "vibrato fails."),
    *_over_notes(_performance("N11", "share of peak", "Standard deviation of a note's amplitude",
                              needs_audio=True)),
    *_over_notes(_performance("N15", "per frame", "Spikes in a note's amplitude envelope",
                              needs_audio=True)),
    *_histogram(_performance("N19", "", "Histogram of the times between onsets")),
]

SCORE = [
    _score("S1", "share", "Inserted notes, over the notes in the score.", "lower"),
    *_over_notes(_score("S2", "semitones", "A note's mean distance from the score", "lower")),
    *_over_notes(_score("S6", "semitones",
                        "Standard deviation of a note's distance from the score", "lower")),
    *_over_notes(_score("S10", "share",
                        "A note's frames further from the score than that standard deviation")),
    _score("S14", "semitones", "Cost of the alignment for each step of its path.", "lower"),
    _score("S15", "s", "Mean distance of the alignment's path from a steady tempo.", "lower"),
    *_histogram(_score("S16", "", "Histogram of the played lengths of the commonest note value")),
    _score("S22", "share", "Dropped notes, over the notes in the score.", "lower"),
]
# fmt: on
