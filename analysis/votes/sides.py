"""One side of a contingency table: a value a clip, from votes or from a model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.files.clips import match_clips
from analysis.files.numbers import parse_number
from analysis.votes.averages import means, medians, nearest_options
from analysis.votes.columns import text_of
from analysis.votes.majority import vote_counts, winners
from analysis.votes.table import Votes
from analysis.votes.wording import counted

TIE = np.inf


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    place: np.ndarray
    """For each of the votes' clips: an option's index, or on a slider a value. `TIE` for a
    tie, and NaN where this side has no label."""
    raters: frozenset[str]
    notes: tuple[str, ...] = ()


def side_of(votes: Votes, source: str | pd.Series) -> Side:
    """A group, pool or rater by name (majority, or a scale's median), or labels by clip."""
    if isinstance(source, pd.Series):
        return _given_labels(votes, source)
    member = votes.members(source)[votes.rater]
    own = votes.where(member)
    place = np.full(len(votes.clips), np.nan)
    heard = np.bincount(votes.clip[member], minlength=len(place)) > 0
    if votes.scale.measured:
        place[heard] = medians(own)
    elif votes.scale.ordered:
        place[heard] = nearest_options(votes.scale.values, medians(own), means(own)[0])
    else:
        winner = winners(vote_counts(own))
        place[heard] = np.where(winner < 0, TIE, winner)
    return Side(source, place, frozenset(own.written_names))


def _given_labels(votes: Votes, labels: pd.Series) -> Side:
    name = "model" if labels.name is None else str(labels.name)
    texts = {text_of(clip): text_of(label) for clip, label in labels.items()}
    matches = match_clips(texts, votes.clips)
    if len(set(matches.values())) < len(matches) or len(texts) < len(labels):
        raise EarpanelError(f"{name} has more than one label for a clip.")
    places = {text: _place(votes, text, name) for text in set(texts.values())}
    by_clip = {clip: places[texts[written]] for written, clip in matches.items()}
    notes = []
    if unmatched := sorted(texts.keys() - matches.keys()):
        notes.append(
            f"{name} labels {counted(len(unmatched), 'clip')} without votes: {listed(unmatched)}."
        )
    place = np.array([by_clip.get(clip, np.nan) for clip in votes.clips])
    return Side(name, place, frozenset(), tuple(notes))


def _place(votes: Votes, label: str, name: str) -> float:
    if not label:
        return np.nan
    scale = votes.scale
    value = scale.value_of(label)
    if value is None and scale.ordered:
        value = parse_number(label)  # a position among options that are words
    if value is None or not (scale.ordered or value in scale.values):
        raise EarpanelError(
            f"{name} has the label “{label}”, which is not one of {listed(scale.options)}."
        )
    if scale.measured:
        return value
    if scale.ordered:
        return nearest_options(scale.values, np.array([value]), np.array([value]))[0]
    return float(np.argmax(scale.values == value))
