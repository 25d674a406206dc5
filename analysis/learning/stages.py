"""One progress bar over work that has several stages."""

from analysis.progress import Progress

STEPS = 1000


def stage(progress: Progress, start: float, end: float) -> Progress:
    """Reports a stage's own steps as the part of the whole between two shares."""
    return lambda done, total: progress(
        round(STEPS * (start + (end - start) * done / total)), STEPS
    )
