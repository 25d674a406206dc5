"""A statistic with its interval, or the reason that there is none."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. `reason` says why whichever is None is undefined."""

    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str | None = None
