"""The real clips and labels that the benchmarks of models share."""

from pathlib import Path

import pandas as pd

from analysis.descriptors.batch import describe_files
from analysis.votes.reading import read_votes
from analysis.votes.selection import select_votes
from analysis.votes.table import Votes


def singing_descriptors(data: Path) -> pd.DataFrame:
    return describe_files(data / "singing/audio", clips=data / "singing/clips.csv", jobs=1).table


def exam_descriptors(data: Path) -> pd.DataFrame:
    return describe_files(data / "exam/contours", clips=data / "exam/clips.csv", jobs=1).table


def votes_in(path: Path) -> Votes:
    return select_votes(read_votes(path))


def pitch_scores(data: Path) -> Votes:
    """The experts' mean score for pitch, as the votes of one rater."""
    means = pd.read_csv(data / "singing/expert_means.csv")
    return select_votes(means[["clip"]].assign(rater="mean", group="expert", label=means["pitch"]))
