"""Every descriptor's name, unit, meaning and source. Importing it loads no heavy library."""

import re
from collections.abc import Iterable

from analysis.descriptors.descriptor import FAMILIES, METHOD_VERSION, Descriptor
from analysis.descriptors.own_entries import INTONATION, TIMBRE
from analysis.descriptors.published_entries import PERFORMANCE, SCORE, TUNING, outline
from analysis.errors import EarpanelError

__all__ = ["FAMILIES", "METHOD_VERSION", "Descriptor", "catalogue", "column_help", "look_up"]

_FIXED = {entry.name: entry for entry in (*TUNING, *PERFORMANCE, *SCORE, *INTONATION, *TIMBRE)}


def catalogue(sets: Iterable[str] | None = None, *, bps: int = 10) -> list[Descriptor]:
    """The descriptors of these families, or of all, in the order of their columns."""
    chosen = list(FAMILIES if sets is None else sets)
    if unknown := [name for name in chosen if name not in FAMILIES]:
        raise EarpanelError(
            f"There is no set of descriptors “{unknown[0]}”; choose from {', '.join(FAMILIES)}."
        )
    entries = [*map(outline, range(1, bps + 1)), *_FIXED.values()]
    return [entry for entry in entries if entry.family in chosen]


def look_up(name: str) -> Descriptor | None:
    """The descriptor of this name, under any settings, or None if it is not one."""
    if is_outline := re.fullmatch(r"outline_([1-9][0-9]?|100)", name):
        return outline(int(is_outline[1]))
    return _FIXED.get(name)


def column_help(columns: Iterable[str]) -> dict[str, str]:
    """The help of each column that is a descriptor."""
    return {name: entry.help for name in columns if (entry := look_up(name))}
