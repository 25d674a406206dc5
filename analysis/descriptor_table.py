"""Tells a table's descriptors from its metadata, and chooses those that a model will use.

`describe` carries a clip table's columns into its output, and one of them may be the label itself.
So in a table made of Earpanel's descriptors, no other column is used unless it is asked for by
name. In a table of the user's own, every numeric column is, but for the clip table's.
"""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.descriptors.catalogue import FAMILIES, catalogue, look_up
from analysis.descriptors.headings import meant_by
from analysis.errors import EarpanelError, listed
from analysis.files.cells import exact_text
from analysis.files.clips import CLIP_COLUMNS, match_clips, read_clip_table
from analysis.files.numbers import MISSING, parse_number, to_numbers
from analysis.files.reading import column_key, place
from analysis.learning.dataset import Described
from analysis.votes.columns import numbers_of
from analysis.votes.table import Votes
from analysis.votes.wording import counted

MOST_DESCRIPTORS = 2000
_EXTRA_NOTES = ("S1",)  # intonation counts wrong and dropped notes, but not these
_NEVER_DESCRIPTORS = {
    *CLIP_COLUMNS,
    *("performer", "score", "part", "start", "end", "pitch_method", "min_hz", "max_hz", "voicing"),
    *("label", "class", "gold", "group", "rater", "id", "index", "unnamed:_0", ""),
}


def read_descriptors(path: Path | str) -> pd.DataFrame:
    """A table indexed by clip. Descriptors become numbers, and the rest stays text."""
    table = _in_our_spelling(read_clip_table(path))
    named = [name for name in table if _holds_numbers(name, table[name])]
    is_ours = _is_describes([name for name in named if look_up(name)], named)
    numbers = {}
    for name in named:
        try:
            numbers[name] = to_numbers(table, name)
        except EarpanelError:
            if look_up(name) or not is_ours:  # or else it is metadata, which may hold anything
                raise
    kept = pd.DataFrame({name: numbers.get(name, table[name]) for name in table}).set_index("clip")
    kept.attrs["source"] = table.attrs["source"]
    return kept


def _in_our_spelling(table: pd.DataFrame) -> pd.DataFrame:
    """A table of ours is still ours after a spreadsheet made its heading “Note Error”."""
    spelt = {name: entry.name for name in table if (entry := meant_by(name))}
    is_ours = _is_describes(
        list(spelt), [n for n in table if column_key(n) not in _NEVER_DESCRIPTORS]
    )
    is_unambiguous = len(set(spelt.values())) == len(spelt)
    return table.rename(columns=spelt) if is_ours and is_unambiguous else table


def _holds_numbers(name: str, column: pd.Series) -> bool:
    """Mostly numbers, so that one mistyped cell is an error and does not hide its column."""
    if column_key(name) in _NEVER_DESCRIPTORS:
        return False
    texts = [text for text in column.unique()[:200] if text.casefold() not in MISSING]
    numbers = sum(parse_number(text) is not None for text in texts)
    return look_up(name) is not None or numbers > 0.8 * len(texts)


def by_clip(table: pd.DataFrame) -> pd.DataFrame:
    table = table.set_index("clip") if "clip" in table else table
    table = table.rename(index=str, columns=str)
    if table.index.has_duplicates:
        twice = table.index[table.index.duplicated()][0]
        raise EarpanelError(f"The clip “{twice}” has more than one row.")
    return table


def bins_a_semitone(table: pd.DataFrame) -> int | None:
    """The `bps` that a table's tuning descriptors were measured with, if its outline tells."""
    bins = [int(name[8:]) for name in map(str, table) if name[:8] == "outline_" and look_up(name)]
    if len(bins) < 2 or len(bins) != max(bins):
        return None
    totals = as_numbers(table[[f"outline_{n}" for n in bins]]).sum(axis=1, min_count=1).dropna()
    return len(bins) if np.allclose(totals, 1, atol=0.06) else None


def as_numbers(table: pd.DataFrame) -> pd.DataFrame:
    """Text that is no number is an error: taken as missing, it would change answers unseen."""
    texts = [name for name, kind in table.dtypes.items() if not pd.api.types.is_numeric_dtype(kind)]
    parsed = table.assign(**{name: numbers_of(table, name) for name in texts})
    values = parsed.to_numpy(dtype=float, na_value=np.nan)
    numbers = pd.DataFrame(
        np.where(np.isfinite(values), values, np.nan), table.index, table.columns
    )
    numbers.attrs = table.attrs
    return numbers


def describe_clips(
    table: pd.DataFrame,
    votes: Votes,
    clips: pd.DataFrame | None,
    wanted: Sequence[str],
    *,
    group_by: str | None,
) -> Described:
    """The `wanted` descriptors, or the default ones, and the metadata, under the votes' names."""
    table = _named_as(by_clip(table), votes)
    given = table[[]] if clips is None else _named_as(by_clip(clips), votes)
    numeric = [
        name
        for name, column in table.items()
        if look_up(str(name))
        or (
            pd.api.types.is_numeric_dtype(column)
            and column_key(str(name)) not in _NEVER_DESCRIPTORS
        )
    ]
    ours = [name for name in numeric if look_up(name)]
    is_ours = _is_describes(ours, numeric)
    offered = ours if is_ours else [name for name in numeric if name not in given]
    offered = [name for name in offered if name != group_by]
    numbers = as_numbers(table[numeric])
    notes: list[str] = []
    chosen = _wanted(wanted, offered, numeric) if wanted else _default(numbers[offered], notes)
    if not 0 < len(chosen) <= MOST_DESCRIPTORS:
        raise EarpanelError(
            f"{place(table)}: there are {len(chosen):,} columns of numbers to use as descriptors; "
            f"a model takes 1 to {MOST_DESCRIPTORS:,}."
        )
    if unused := [name for name in numeric if name not in {*offered, *chosen, *given, group_by}]:
        notes.append(f"Taken as metadata, not descriptors: {listed(unused)}.")
    texts = [name for name in table if name not in {*numeric, *given, group_by}]
    if not is_ours and (texts := [n for n in texts if column_key(n) not in _NEVER_DESCRIPTORS]):
        notes.append(f"Taken as metadata, since they are not plain numbers: {listed(texts)}.")
    metadata = _metadata(table.drop(columns=[*offered, *chosen]), given, votes)
    return Described(numbers[chosen], metadata.drop(columns=chosen, errors="ignore"), tuple(notes))


def _named_as(table: pd.DataFrame, votes: Votes) -> pd.DataFrame:
    matches = match_clips(votes.clips, table.index)
    return table.rename(index={row: clip for clip, row in matches.items() if row not in matches})


def _is_describes(ours: list[str], numeric: list[str]) -> bool:
    """Not if a name or two, such as N1, merely happen to be in the catalogue."""
    smallest_set = min(len(catalogue([family], bps=2)) for family in FAMILIES)
    return bool(ours) and len(ours) >= min(smallest_set, len(numeric) / 2)


def _wanted(wanted: Sequence[str], offered: list[str], numeric: list[str]) -> list[str]:
    chosen = []
    for word in wanted:
        entries = {name: look_up(name) for name in offered}
        usual = [name for name, entry in entries.items() if entry is None or entry.about_quality]
        if word in numeric:
            found = [word]
        elif word in FAMILIES:
            found = [name for name in usual if (entry := entries[name]) and entry.family == word]
        else:
            found = (
                usual if word == "all" else [name for name in offered if fnmatchcase(name, word)]
            )
        if not found and word != "all":
            raise EarpanelError(
                f"No descriptor in the table fits “{word}”. Give a set ({', '.join(FAMILIES)}), "
                f"“all”, or columns: {listed(offered)}."
            )
        chosen += found
    return list(dict.fromkeys(chosen))


def _default(numbers: pd.DataFrame, notes: list[str]) -> list[str]:
    """A few strong descriptors rather than all: with dozens of performers, the rest add noise."""
    names = list(numbers)
    usual = _wanted(["all"], names, [])
    entries = [entry for name in usual if (entry := look_up(name)) and entry.family == "intonation"]
    known = numbers.notna().sum()
    unaided = [entry.name for entry in entries if not entry.needs_score]
    scored = [entry.name for entry in entries if entry.needs_score]
    has_scores = bool(scored and known[scored].max() >= 0.9 * known.max())
    core = scored + [name for name in _EXTRA_NOTES if name in usual] if has_scores else unaided
    if not core or len(core) == len(usual) or not all(map(look_up, names)):
        return usual
    notes.append(
        f"Used the default {counted(len(core), 'descriptor')}, of intonation"
        f"{' against the score' * has_scores}. For other qualities, choose a set or “all”."
    )
    return core


def _metadata(carried: pd.DataFrame, given: pd.DataFrame, votes: Votes) -> pd.DataFrame:
    """As text. The clip table has the first word, then the descriptor table, then the votes."""
    voted = pd.DataFrame({"performer": votes.performers}, index=votes.clips)
    first, second, third = (
        part.reindex(votes.clips).astype(object).map(exact_text).replace("", np.nan).astype(object)
        for part in (given, carried, voted)
    )
    return first.combine_first(second).combine_first(third).dropna(axis=1, how="all")
