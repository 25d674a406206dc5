"""The kinds of comparison trial, and the labels in which their answers are written down."""

from analysis.errors import EarpanelError

AB, BEST_WORST, ABX, MUSHRA = KINDS = ("ab", "best-worst", "abx", "mushra")

CHOSEN, OTHER, SAME, BEST, WORST, X = "chosen", "other", "same", "best", "worst", "x"

REFERENCE, LOW_ANCHOR, MID_ANCHOR = "reference", "anchor35", "anchor70"
"""MUSHRA's own conditions, by the names that webMUSHRA gives them."""


def labels_for(kind: str, size: int, *, chosen: int, worst: int | None = None) -> list[str]:
    """The label of each of a trial's `size` clips. `chosen` and `worst` are positions from 1."""
    if kind not in (AB, BEST_WORST, ABX):
        raise EarpanelError(f"A trial of the kind “{kind}” is not answered by choosing a clip.")
    positions = range(1, (2 if kind == ABX else size) + 1)
    marks = {chosen: CHOSEN}
    if kind == BEST_WORST:
        if worst is None or worst == chosen:
            raise EarpanelError("Choose one clip as the best, and another as the worst.")
        marks = {chosen: BEST, worst: WORST}
    if not all(position in positions for position in marks):
        raise EarpanelError(f"Choose among the clips 1 to {len(positions)}.")
    return [marks.get(position, OTHER) for position in positions] + [X] * (kind == ABX)
