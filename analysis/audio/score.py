"""A score as one line of notes, and the choice of that line among a file's parts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from analysis.audio.contour import Floats
from analysis.errors import EarpanelError

MAX_NOTES = 20_000
MAX_BYTES = 20 * 2**20

Written = tuple[float, float, float]
"""A note's onset, length and sounding pitch."""


@dataclass(frozen=True, eq=False)
class Score:
    """One note at a time, with ties joined and repeats written out.

    `onsets` and `lengths` are in quarter notes, or in seconds for a reference recording. `midi` is
    the sounding pitch, and may be fractional.
    """

    onsets: Floats
    lengths: Floats
    midi: Floats

    def __len__(self) -> int:
        return len(self.midi)

    @classmethod
    def from_notes(cls, notes: Iterable[Written], *, name: str = "the score") -> "Score":
        """The top line: a note that mostly sounds under a higher one is left out."""
        line: list[list[float]] = []
        for onset, length, midi in sorted(notes, key=lambda note: (note[0], -note[2])):
            if length <= 0:
                continue
            if line:
                before, lasting, above = line[-1]
                if above >= midi and before + lasting - onset > length / 2:
                    continue
                line[-1][1] = min(lasting, onset - before)
                if line[-1][1] < lasting / 10:  # the lower note of a chord that was spread
                    line.pop()
            line.append([onset, length, midi])
        if not line:
            raise EarpanelError(f"{name}: there are no pitched notes in it.")
        check_length(len(line), name)
        return cls(*np.array(line, float).T)


def check_length(notes: int, name: str) -> None:
    if notes > MAX_NOTES:
        raise EarpanelError(
            f"{name}: a part may have at most {MAX_NOTES:,} notes, with repeats written out."
        )


def choose_part(parts: Sequence[str], part: str | int | None, name: str) -> int:
    """The index of the part with this name, in any letter case, or this number, from 1."""
    if not parts:
        raise EarpanelError(f"{name}: there are no pitched notes in it.")
    if part is None and len(parts) == 1:
        return 0
    wanted = str(part).strip().casefold()
    named = [index for index, title in enumerate(parts) if title.strip().casefold() == wanted]
    numbered = [index for index in range(len(parts)) if wanted.removesuffix(".0") == str(index + 1)]
    if part is not None and len(found := named or numbered) == 1:
        return found[0]
    listing = ", ".join(
        f"{number} “{title[:60]}”" if title else str(number)
        for number, title in enumerate(parts[:40], 1)
    )
    problem = (
        "it has several parts"
        if part is None
        else f"it has {'more than one' if named else 'no'} part “{part}”"
    )
    raise EarpanelError(f"{name}: {problem}. Choose a part by its number or name: {listing}.")
