"""All the descriptors of one take."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from analysis.audio.contour import MIN_PITCHED_SECONDS
from analysis.audio.take import Take
from analysis.descriptors.catalogue import METHOD_VERSION, Descriptor, catalogue
from analysis.descriptors.intonation import intonation
from analysis.descriptors.measurement import Measurements, Missing
from analysis.descriptors.performance import performance
from analysis.descriptors.score import score
from analysis.descriptors.score_intonation import score_intonation
from analysis.descriptors.timbre import timbre
from analysis.descriptors.tuning import DEFAULT_TUNING, TuningSettings, tuning

_NO_NOTES = "it holds no pitch long enough to make a note"


@dataclass(frozen=True)
class Description:
    """`values` is in the catalogue's order. Each None in it has its reason in `missing`."""

    values: dict[str, float | None]
    missing: dict[str, str]
    version: int = METHOD_VERSION
    inapplicable: dict[str, str] = field(default_factory=dict)
    """Why each descriptor that was left out by default does not apply."""


def describe_take(
    take: Take,
    *,
    sets: Iterable[str] | None = None,
    settings: TuningSettings = DEFAULT_TUNING,
    no_score: str | None = None,
) -> Description:
    """Every descriptor of `sets`, or by default all that apply to what the take has.

    `no_score` says why a take that was meant to have a score has none, as the reason for what
    then cannot be measured. A file that cannot be read raises `EarpanelError`; one with nothing
    to measure does not.
    """
    entries = catalogue(sets, bps=settings.bps)
    measured: Measurements = {}
    if not (silence := _nothing_to_measure(take)):
        for family in {entry.family for entry in entries}:
            measured |= _measure(take, family, settings)
    values: dict[str, float | None] = {}
    missing, inapplicable = {}, {}
    for entry in entries:
        lacking = (no_score if entry.needs_score else None) or lacks(take, entry)
        if lacking and sets is None and lacking != no_score:
            inapplicable[entry.name] = lacking
            continue
        reason = lacking or silence or (None if entry.name in measured else _NO_NOTES)
        value = Missing(reason) if reason else measured[entry.name]
        if isinstance(value, Missing):
            values[entry.name], missing[entry.name] = None, value.reason
        else:
            values[entry.name] = float(value)
    return Description(values, missing, inapplicable=inapplicable)


def lacks(take: Take, entry: Descriptor) -> str | None:
    """Why a descriptor does not apply to a take, if it does not."""
    if entry.needs_score and take.score is None:
        return "it has no score"
    if entry.needs_audio and not take.has_audio:
        return "it is a contour, without audio"
    return None


def _nothing_to_measure(take: Take) -> str | None:
    if take.contour.has_enough_pitch:
        return None
    if take.contour.duration < MIN_PITCHED_SECONDS:
        return f"it lasts less than {MIN_PITCHED_SECONDS} s"
    if take.signal is not None and not take.signal.any():
        return "it is silent"
    return f"less than {MIN_PITCHED_SECONDS} s of it has a pitch"


def _measure(take: Take, family: str, settings: TuningSettings) -> Measurements:
    """Leaves out what the take has no notes, score or audio for."""
    if family == "tuning":
        return tuning(take.contour, settings)
    if family == "performance":
        return performance(take)
    if not take.notes:
        return {}
    if family == "timbre":
        return {} if take.signal is None else timbre(take.signal, take.contour, take.notes)
    if family == "score":
        return score(take.alignment, take.melody.contour, take.signal) if take.alignment else {}
    against_score = score_intonation(take.alignment) if take.alignment else {}
    return intonation(take.melody, take.notes) | against_score
