"""Two sources of labels set against each other, on the clips that both have labelled."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.estimate import Estimate
from analysis.votes.coefficients import cohen_kappa
from analysis.votes.contingency_wording import contingency_sentences
from analysis.votes.crosstab import Contingency, Leaning
from analysis.votes.distances import Nominal, squared
from analysis.votes.intervals import share_of
from analysis.votes.scale import Scale
from analysis.votes.sides import TIE, side_of
from analysis.votes.symmetry import SEED, bowker_p, direction_p
from analysis.votes.table import Votes, renumbered

MOST_CLASSES = 100
_BANDS = 5


@dataclass(frozen=True)
class _Classes:
    labels: list[str]
    values: np.ndarray
    first: np.ndarray
    second: np.ndarray


def contingency(votes: Votes, *, rows: str | pd.Series, columns: str | pd.Series) -> Contingency:
    """Each side is a group, a rater, a pool ("expert+volunteer"), or a Series of labels by clip."""
    one, other = side_of(votes, rows), side_of(votes, columns)
    both = np.flatnonzero(~np.isnan(one.place) & ~np.isnan(other.place))
    if not len(both):
        raise EarpanelError(f"No clip has a label from both {one.name} and {other.name}.")
    scale, unit = votes.scale, renumbered(votes.units[both])[1]
    classes = _classes(scale, one.place[both], other.place[both])
    labels, first, second = classes.labels, classes.first, classes.second
    table = np.bincount(first * len(labels) + second, minlength=len(labels) ** 2)
    decided = (one.place[both] != TIE) & (other.place[both] != TIE)
    untied = first[decided], second[decided], unit[decided]
    in_use = np.union1d(*untied[:2])
    nominal, differ = Nominal(len(labels)), first != second
    names = np.array(labels, dtype=object)
    two_classes = len(in_use) <= 2
    leaning = _leaning(scale, classes, untied, (one.name, other.name))

    reasons = {}
    if not decided.any():
        reasons = dict.fromkeys(["mcnemar_p", "bowker_p"], "Every clip is tied on one side.")
    elif two_classes:
        reasons["bowker_p"] = "With two classes, McNemar's exact test takes its place."
    else:
        reasons["mcnemar_p"] = "With more than two classes, Bowker's test takes its place."
    shared = sorted(one.raters & other.raters)
    result = Contingency(
        rows=one.name,
        columns=other.name,
        labels=tuple(labels),
        table=table.reshape(len(labels), -1),
        clips=len(both),
        performers=votes.count_performers(both),
        unpaired=int((np.isnan(one.place) != np.isnan(other.place)).sum()),
        ties=int((~decided).sum()),
        agreement=float((~differ).mean()),
        percent_agreement=share_of(1.0 - differ, unit),
        cohen_kappa=cohen_kappa(first, second, unit, nominal),
        cohen_kappa_without_ties=cohen_kappa(*untied, nominal),
        weighted_kappa=cohen_kappa(first, second, unit, squared(classes.values))
        if scale.ordered
        else Estimate(None, reason="The labels have no order."),
        mcnemar_p=None if "mcnemar_p" in reasons else leaning.p if leaning else 1.0,
        bowker_p=None if "bowker_p" in reasons else bowker_p(*untied),
        reasons=reasons,
        leaning=leaning,
        stricter=leaning.side if leaning and leaning.harsh else None,
        independent=not shared,
        shared_raters=tuple(shared),
        seed=SEED,
        by_clip=pd.DataFrame(
            {"clip": votes.clips[both], "row": names[first], "column": names[second]}
        ),
        notes=one.notes + other.notes,
    )
    return replace(result, sentences=contingency_sentences(result, scale))


def _classes(scale: Scale, first: np.ndarray, second: np.ndarray) -> _Classes:
    """The table's rows: every option and any tie, or equal bands of a slider's votes."""
    if scale.measured:
        edges = np.linspace(scale.values[0], scale.values[-1], _BANDS + 1).round(10)
        labels = [f"{low:g} to under {high:g}" for low, high in pairwise(edges)]
        labels[-1] = labels[-1].replace("under ", "")
        first, second = (np.searchsorted(edges[1:-1], x, "right") for x in (first, second))
        return _Classes(labels, edges[:-1], first, second)
    labels = list(scale.options)
    if TIE in first or TIE in second:
        labels.append("(tied votes)" if "tie" in map(str.casefold, labels) else "tie")
    if len(labels) > MOST_CLASSES:
        raise EarpanelError(
            f"A table can have {MOST_CLASSES} labels, not {len(labels):,} ({listed(labels)}). "
            "Cut a scale in two (--cut), or take it as measurements (--level interval)."
        )
    first, second = (np.minimum(x, len(scale.options)).astype(np.intp) for x in (first, second))
    return _Classes(labels, scale.values, first, second)


def _leaning(
    scale: Scale,
    classes: _Classes,
    untied: tuple[np.ndarray, np.ndarray, np.ndarray],
    sides: tuple[str, str],
) -> Leaning | None:
    """Disagreements have a direction on an ordered scale, or between two classes."""
    first, second, unit = untied
    in_use = np.union1d(first, second)
    if (first == second).all() or (len(in_use) > 2 and not scale.ordered):
        return None
    ends = (0, len(classes.labels) - 1) if scale.ordered else in_use
    direction = np.sign(second - first) * (-1 if scale.harshest else 1)
    by_rows, by_columns = int((direction > 0).sum()), int((direction < 0).sum())
    return Leaning(
        toward=classes.labels[ends[1 if scale.harshest else 0]],
        harsh=scale.harshest is not None,
        side=None if by_rows == by_columns else sides[by_columns > by_rows],
        rows=by_rows,
        columns=by_columns,
        units=len(np.unique(unit[direction != 0])),
        p=direction_p(direction, unit),
    )
