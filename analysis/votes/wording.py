"""The phrases from which results build their sentences."""

from analysis.estimate import Estimate


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def with_interval(estimate: Estimate, spec: str = "z.2f") -> str:
    """ "0.83 (95% interval 0.72 to 0.90)", for an estimate that has a value."""
    if estimate.low is None or estimate.high is None:
        return f"{estimate.value:{spec}} (no interval)"
    return f"{estimate.value:{spec}} (95% interval {estimate.low:{spec}} to {estimate.high:{spec}})"


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def units_sentence(clips: int, performers: int | None) -> list[str]:
    if performers is None or performers == clips:
        return []
    return [
        f"The {clips:,} clips come from {counted(performers, 'performer')}. Clips of one "
        "performer are not independent, so intervals and tests count performers."
    ]
