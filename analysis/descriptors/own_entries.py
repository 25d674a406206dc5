"""The catalogue's entries for Earpanel's own descriptors."""

from functools import partial

from analysis.descriptors.descriptor import Descriptor

_unaided = partial(Descriptor, "intonation")
_scored = partial(Descriptor, "intonation", needs_score=True)
_timbre = partial(Descriptor, "timbre", needs_audio=True)


def _with_steadiness(name: str, unit: str, meaning: str) -> list[Descriptor]:
    return [
        _timbre(name, unit, meaning),
        _timbre(f"{name}_within_notes", unit, f"Standard deviation of {name} within a note."),
        _timbre(f"{name}_between_notes", unit, f"Standard deviation of the notes' mean {name}."),
    ]


# fmt: off
INTONATION = [
    _unaided("note_error", "cents",
             "Mean distance of notes from the grid of semitones that fits them best.", "lower"),
    _unaided("scale_error", "cents",
             "Mean distance of notes from the major scale, or mode, that fits them best.", "lower"),
    _unaided("interval_error", "cents",
             "Mean distance of the steps between notes from whole semitones.", "lower"),
    _unaided("off_share", "share", "Time in notes that are 30 cents or more off.", "lower"),
    _unaided("worst_passage_error", "cents",
             "How far off the worst passage is, chosen by its error times its length.", "lower"),
    _unaided("worst_passage_time", "s", "When that passage starts.", about_quality=False),
    _unaided("drift", "cents", "How far the tuning moves from the first note to the last.",
             "lower"),
    _unaided("drift_signed", "cents", "The same, and negative if it sinks.", about_quality=False),
    _unaided("grid_focus", "0 to 1",
             "How tightly the smoothed pitch gathers on one grid of semitones.", "higher"),
    _unaided("local_focus", "0 to 1",
             "The same within each 2 s of sound, averaged, which forgives slow drift.", "higher"),
    _unaided("worst_focus", "0 to 1", "The same in the worst 2 s of sound.", "higher"),
    _unaided("note_wobble", "cents",
             "Mean distance of the pitch from its note's, with vibrato set aside.", "lower"),
    _unaided("note_slide", "cents",
             "Mean change of pitch from a note's first third to its last.", "lower"),
    _unaided("held_share", "share",
             "Sound in which the pitch is held rather than sliding, with vibrato set aside.",
             "higher"),
    _unaided("vibrato_share", "share", "Sound that has a regular vibrato."),
    _unaided("vibrato_rate", "Hz", "Cycles of vibrato a second."),
    _unaided("vibrato_extent", "cents", "Median swing of the vibrato to either side."),
    _unaided("reference_hz", "Hz", "The A of the grid that best fits the notes, to one cent.",
             about_quality=False),
    _scored("score_note_error", "cents",
            "Mean distance of notes from the score, in the performer's key.", "lower"),
    _scored("score_note_error_median", "cents", "The median of those distances.", "lower"),
    _scored("score_note_error_max", "cents", "The largest of those distances.", "lower"),
    _scored("score_interval_error", "cents",
            "Mean distance of the steps between notes from the written steps.", "lower"),
    _scored("score_interval_error_max", "cents", "The largest error in a step.", "lower"),
    _scored("score_wrong_share", "share", "Notes that are dropped, or over 50 cents off.", "lower"),
    _scored("score_worst_passage_error", "cents",
            "How far the worst passage is from the score.", "lower"),
    _scored("score_worst_passage_time", "s", "When that passage starts.", about_quality=False),
    _scored("score_drift", "cents",
            "How far the key moves from the first note to the last.", "lower"),
    _scored("score_rhythm_error", "doublings",
            "Mean error of the times between onsets, at the take's median tempo.", "lower"),
    _scored("score_shortest_note", "ratio",
            "The least of the notes' lengths over their written lengths at tempo; 0 if one is "
            "dropped.", "higher"),
    _scored("score_completeness", "share", "Notes of the whole score that are performed.",
            "higher"),
    _scored("score_key_distance", "cents",
            "Distance of the performer's key from the written one, octaves aside.",
            about_quality=False),
    _scored("score_transposition", "semitones",
            "From the written pitch up to the performer's, tuning and octave included.",
            about_quality=False),
]

TIMBRE = [
    *_with_steadiness("harmonicity", "dB", "Periodic power over the rest; low if breathy."),
    *_with_steadiness("spectral_centroid", "Hz", "The spectrum's centre of mass; high if bright."),
    *_with_steadiness("spectral_slope", "dB an octave", "Slope of the first ten harmonics."),
    *_with_steadiness("spectral_flatness", "dB", "How like noise the spectrum is; 0 at most."),
    *_with_steadiness("ring", "dB", "Power at 2–4 kHz, where a voice carries, over that below."),
]
# fmt: on
