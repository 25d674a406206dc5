"""Mains hum and other drones, which a tracker follows whenever the performer pauses."""

import numpy as np

from analysis.audio.contour import Floats, Integers, fold, runs, to_midi
from analysis.audio.spectrum import Samples, harmonic_power, power_spectra

_BELOW_DB = 10  # a drone is at least this much softer than the performer
_FLOOR_DB = 3  # a frame this near the take's lowest level holds nothing but its background
_EMPTY_DB = -90  # padding, where the room is not heard either
_BRIEF = 10  # frames
_SAMPLED = 100  # spectra
_EXCESS = 4  # times the background's power: more is a sound of its own
_EXPLAINED = 0.8  # of the power of a frame's harmonics


def without_drone(signal: Samples, hz: Floats, level: Floats, loudest: float) -> Floats:
    """Unvoices frames whose harmonics sound all through the take, and hardly more in that frame.

    A soft note is kept, since its harmonics stop while other notes are played.
    """
    heard = np.flatnonzero(level > _EMPTY_DB)
    if not len(heard):
        return hz
    midi = to_midi(np.where(hz > 0, hz, np.nan))
    is_soft = (hz > 0) & (level < loudest - _BELOW_DB)
    at_floor = is_soft & (level < np.percentile(level[heard], 5) + _FLOOR_DB)
    if np.count_nonzero(at_floor) < _BRIEF:
        return hz
    at_its_pitch = np.abs(fold(midi - np.median(midi[at_floor]), 12)) < 1
    is_loud = (hz > 0) & ~is_soft
    if is_loud.any() and at_its_pitch[is_loud].mean() > 0.9:
        return hz  # one long note that swells and fades
    is_drone = np.zeros(len(hz), bool)
    background = _background(signal, heard)
    for frames, power in power_spectra(signal, np.flatnonzero(is_soft)):
        own, usual = (
            harmonic_power(spectra, hz[frames])
            for spectra in (power, np.broadcast_to(background, power.shape))
        )
        explained = np.minimum(own, _EXCESS * usual).sum(axis=1) / own.sum(axis=1)
        is_drone[frames] = explained > _EXPLAINED
    # The tracker is slow to leave the drone, and quick to go back to it.
    for start, stop in runs(at_its_pitch & ~is_drone):
        if stop - start < _BRIEF and is_drone[max(start - 1, 0) : stop + 1].any():
            is_drone[start:stop] = True
    return np.where(is_drone, 0, hz)


def _background(signal: Samples, frames: Integers) -> Samples:
    """The power that each bin nearly always has."""
    sampled = frames[:: -(-len(frames) // _SAMPLED)]
    spectra = np.vstack([power for _, power in power_spectra(signal, sampled)])
    return np.percentile(spectra, 15, axis=0)
