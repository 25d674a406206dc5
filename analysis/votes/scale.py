"""What a question's labels can be, and how they relate: its options and level of measurement."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from analysis.errors import EarpanelError, listed
from analysis.files.numbers import number_text, parse_number, parse_numbers
from analysis.files.rows import tidy

LEVELS = ("nominal", "ordinal", "interval", "ratio")
MOST_STEPS = 21
"""A scale with more values than this is continuous: nobody is expected to pick the same one."""

_MOST_UNBANDED = 11
_FULL_STOP = re.compile(r"(?<=[^\W\d]{2})\.$")  # after a word; "♩." is another note than "♩"
_UNFAVOURABLE = re.compile(
    r"(very |really )?(bad|poor|terrible)|fail(ed)?|wrong|incorrect|reject(ed)?|unacceptable"
    r"|(out.of|not.in).tune|off.(key|pitch)|mal[oa]?|desafinad[oa]|below .+",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Scale:
    """`values` places each option on a line: its own number, or else its position from 1."""

    options: tuple[str, ...]
    level: str
    values: np.ndarray
    numeric: bool

    @property
    def ordered(self) -> bool:
        return self.level != "nominal"

    @property
    def continuous(self) -> bool:
        return self.ordered and len(self.options) > MOST_STEPS

    @property
    def measured(self) -> bool:
        """Whether the labels are many measurements, which a table has to group into bands."""
        return self.level in ("interval", "ratio") and len(self.options) > _MOST_UNBANDED

    @property
    def harshest(self) -> int | None:
        """The option that a strict rater leans to, where the options tell."""
        last = len(self.options) - 1
        if not self.ordered and last != 1:
            return None
        harsh = [end for end in (0, last) if _UNFAVOURABLE.fullmatch(self.options[end])]
        return harsh[0] if len(harsh) == 1 else 0 if self.ordered else None

    def value_of(self, label: str) -> float | None:
        if self.numeric:
            return parse_number(label)
        option = match_labels([label], self.options).get(label)
        return None if option is None else float(self.values[self.options.index(option)])


def make_scale(options: Sequence[str], *, level: str | None = None) -> Scale:
    """A scale of these options. Without a level: words and pairs are nominal, a few whole numbers
    ordinal, and other numbers interval."""
    if level is not None and level not in LEVELS:
        raise EarpanelError(f"The level “{level}” is unknown. Use one of: {', '.join(LEVELS)}.")
    if len(set(options)) < len(options) or not all(options):
        raise EarpanelError(f"The options {listed(options)} must differ, and none may be empty.")
    values = parse_numbers(options)
    numeric = not np.isnan(values).any() and len(np.unique(values)) == len(values)
    if level is None:
        level = "nominal"
        if numeric and len(values) > 2:
            steps = (values % 1 == 0).all() and np.ptp(values) < MOST_STEPS
            level = "ordinal" if steps else "interval"
    if not numeric:
        return Scale(tuple(options), level, np.arange(1.0, len(options) + 1), numeric=False)
    if level == "ratio" and values.min() < 0:
        raise EarpanelError(f"A ratio scale has no negative values, but {values.min():g} is one.")
    order = np.arange(len(values)) if level == "nominal" else np.argsort(values)
    return Scale(tuple(options[i] for i in order.tolist()), level, values[order], numeric=True)


def match_labels(labels: Iterable[str], options: Sequence[str]) -> dict[str, str]:
    """The option that each label means, whatever its letter case or way of writing a number.

    A label that fits no option, or several, is left out.
    """
    exact = set(options)
    matches = {label: label for label in labels}
    if inexact := matches.keys() - exact:
        alike = defaultdict(list)
        for option in options:
            alike[_meaning(option)].append(option)
        for label in inexact:
            del matches[label]
            if len(found := alike.get(_meaning(label), [])) == 1:
                matches[label] = found[0]
    return matches


def usual_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """Each label's usual spelling among those that mean the same, in the order of their meaning."""
    alike = defaultdict(list)
    for label in counts:
        alike[_meaning(label)].append(label)
    spellings = {}
    for meaning in sorted(alike, key=lambda meaning: (isinstance(meaning, str), meaning)):
        labels = alike[meaning]
        usual = max(labels, key=lambda text: (counts[text], text)) if labels[1:] else labels[0]
        if isinstance(meaning, float) and not (usual[0] == "0" and usual.isdigit()):
            usual = number_text(meaning)
        for label in labels:
            spellings[label] = usual
    return spellings


def parse_options(text: str, *, separator: str = "|") -> list[str]:
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return [tidy(option) for row in rows for option in row]


def _meaning(label: str) -> float | str:
    number = parse_number(label.strip())
    if number is not None:
        return number
    words = " ".join(unicodedata.normalize("NFKC", tidy(label)).casefold().split())
    return _FULL_STOP.sub("", words)
