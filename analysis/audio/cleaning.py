"""Repairs to a tracker's frames. Each takes Hz and levels in dB, and gives new Hz."""

from itertools import pairwise

import numpy as np

from analysis.audio.contour import Floats, moving_median, runs, to_midi

SHORTEST_SOUND = 5  # frames
_TAIL_DB = 15  # this far below the sound before it, an ending is the room and not the performer
_TAIL_MEMORY = 200  # frames
_LONGEST_TAIL = 60  # frames
_STRAY_REACH = 3  # frames on each side
_STRAY_SEMITONES = 4
_LONGEST_SLUR = 3  # frames
_SLUR_DB = 20
_HEAD_DB = 20  # this far below what follows, a sound has not yet begun
_HEAD_REACH = 30  # frames


def without_strays(hz: Floats) -> Floats:
    """Where two notes overlap, a tracker may hear their common undertone for a frame or two."""
    hz = hz.copy()
    for start, stop in runs(hz > 0):
        sound, usual = hz[start:stop], moving_median(hz[start:stop], _STRAY_REACH)
        np.copyto(sound, usual, where=np.abs(12 * np.log2(sound / usual)) > _STRAY_SEMITONES)
    return hz


def bridged(hz: Floats, level: Floats) -> Floats:
    """A tracker loses confidence in a slur, though the sound goes on. Each side fills its half."""
    hz = hz.copy()
    for (before, start), (stop, after) in pairwise(runs(hz > 0)):
        is_brief = (
            stop - start <= _LONGEST_SLUR and min(start - before, after - stop) >= SHORTEST_SOUND
        )
        if is_brief and level[start:stop].min() > min(level[start - 1], level[stop]) - _SLUR_DB:
            middle = (start + stop) // 2
            hz[start:middle], hz[middle:stop] = hz[start - 1], hz[stop]
    return hz


def without_faint_ends(hz: Floats, level: Floats) -> Floats:
    """Drops blips, a phrase's faint start, and its faint end, which is mostly the room's echo."""
    hz = hz.copy()
    for start, stop in runs(hz > 0):
        loud = level[max(start, stop - _TAIL_MEMORY) : stop].max() - _TAIL_DB
        tail = min(int(np.argmax(level[start:stop][::-1] >= loud)), _LONGEST_TAIL)
        ending = to_midi(hz[stop - tail - 1 : stop])
        is_new_note = np.count_nonzero(np.abs(ending - ending[0]) > 0.7) > 3 * SHORTEST_SOUND
        end = stop if is_new_note else stop - tail
        head = level[start : min(stop, start + _HEAD_REACH)]
        begin = start + int(np.argmax(head >= head.max() - _HEAD_DB))
        hz[start:begin] = 0
        hz[end if end - begin >= SHORTEST_SOUND else start : stop] = 0
    return hz
