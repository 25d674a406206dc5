"""95% intervals from leaving out one unit, a performer or else a clip, at a time.

The jackknife needs no random numbers, so an interval depends on neither order nor names. Its
variance is turned into Wilson's interval for a share of the same precision, with Student's t, which
stays inside the coefficient's range and holds its level with as few as ten units.
"""

import math

import numpy as np

from analysis.estimate import Estimate

_DIGITS = 12  # beyond these, only the order of additions shows


def t_quantile(freedom: float | np.ndarray) -> np.ndarray:
    from scipy.special import stdtrit  # slow to import, and a majority needs none of it

    return stdtrit(freedom, 0.975)


def leaving_out(per_unit: np.ndarray) -> np.ndarray:
    """A sum over all units, followed by that sum without each unit in turn."""
    return per_unit.sum() - np.concatenate([[0], per_unit])


def quotient(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """NaN where the divisor is zero but for rounding."""
    return above / np.where(below > 1e-11, below, np.nan)


def jackknife(
    estimates: np.ndarray, *, undefined: str, floor: float = -1, chance: float = 0.5
) -> Estimate:
    """A coefficient between `floor` and 1, from its values as `leaving_out` orders them.

    `chance` is how often labels would differ by chance. It sets the interval when no unit
    differs from another, and the jackknife therefore sees no variance at all.
    """
    if not math.isfinite(estimates[0]):
        return Estimate(None, reason=undefined)
    value, others = tidy_number(estimates[0]), estimates[1:]
    units = len(others)
    if units < 2:
        return Estimate(value, reason="An interval needs at least two clips, of two performers.")
    if not np.isfinite(others).all():
        return Estimate(value, reason="The value rests on one clip or performer alone.")

    variance = (units - 1) * others.var()
    floor = min(floor, value)
    span = 1 - floor if variance > 1e-18 else max(1 / chance, 1 - floor)
    share = min(max((1 - value) / span, 0), 1)
    spread = share * (1 - share)
    size = spread * span**2 / variance if variance > 1e-18 and spread else units
    pull = float(t_quantile(units - 1)) ** 2 / size
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * spread + pull**2 / 4) / (1 + pull)
    low, high = max(1 - span * (centre + half), floor), 1 - span * (centre - half)
    return Estimate(value, tidy_number(low), max(tidy_number(high), value))


def share_of(hits: np.ndarray, unit: np.ndarray) -> Estimate:
    """The mean of values from 0 to 1; `unit` numbers their units from 0, without gaps."""
    shares = quotient(leaving_out(np.bincount(unit, hits)), leaving_out(np.bincount(unit)))
    return jackknife(shares, undefined="There is nothing to compare.", floor=0, chance=1)


def tidy_number(value: float) -> float:
    return round(float(value), _DIGITS) + 0.0
