"""The options that every command on votes shares."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from annotate.cli.output import note

if TYPE_CHECKING:
    import pandas as pd

    from analysis.votes.table import Votes

FILE = click.Path(dir_okay=False, path_type=Path)

group_option = click.option(
    "--group", metavar="GROUP", help="Only this group, rater or pool, such as expert+volunteer."
)

_OPTIONS = [
    click.option("--question", help="The question, where the file has several."),
    click.option("--options", metavar="A,B,…", help="The categories, in order, used or not."),
    click.option(
        "--level",
        type=click.Choice(["nominal", "ordinal", "interval", "ratio"]),
        help="How the labels relate. By default it is inferred, and stated.",
    ),
    click.option("--cut", metavar="LABEL", help="Cut a scale in two: below this label, or not."),
    click.option("--clips", type=FILE, help="A table with clip and performer (or gold) columns."),
    click.option(
        "--duplicates",
        type=click.Choice(["first", "last", "all"]),
        default="first",
        show_default=True,
        help="Which votes count where a rater heard a clip again.",
    ),
    click.option(
        "--exclude", metavar="RATER", multiple=True, help="Leave out a rater; repeatable."
    ),
    click.option("--keep-excluded", is_flag=True, help="Count the votes marked as excluded too."),
    click.option("--split-by", metavar="COLUMN", help="Group raters by a questionnaire answer."),
    click.option("--raters", type=FILE, help="The table for --split-by, if not the votes' own."),
]


@dataclass(frozen=True)
class VoteChoice:
    """What the person asked for with the options of `vote_options`."""

    question: str | None
    options: str | None
    level: str | None
    cut: str | None
    clips: Path | None
    duplicates: str
    exclude: tuple[str, ...]
    keep_excluded: bool
    split_by: str | None
    raters: Path | None

    def load(self, path: Path, *, group: str | None = None, crowd: bool = False) -> "Votes":
        """The chosen votes, after printing their notes. With `crowd`, no group means no experts."""
        from analysis.votes.reading import read_votes

        return _noted(self._select(read_votes(path), group, crowd=crowd))

    def load_both_ways(self, path: Path, *, group: str | None = None) -> tuple["Votes", "Votes"]:
        """The chosen votes without the excluded ones, and with them."""
        from analysis.votes.reading import read_votes

        frame = read_votes(path)
        kept = replace(self, keep_excluded=False)._select(frame, group)
        return _noted(kept), replace(self, keep_excluded=True, exclude=())._select(frame, group)

    def _select(self, frame: "pd.DataFrame", group: str | None, *, crowd: bool = False) -> "Votes":
        from analysis.files.clips import read_clip_table
        from analysis.votes.regrouping import cut_scale, split_raters
        from analysis.votes.scale import parse_options
        from analysis.votes.selection import select_votes

        if self.raters and not self.split_by:
            raise click.UsageError("--raters needs --split-by, to name one of its columns.")
        votes = select_votes(
            frame,
            question=self.question,
            options=parse_options(self.options or "", separator=","),
            level=self.level,
            duplicates=self.duplicates,
            clips=read_clip_table(self.clips) if self.clips else None,
            exclude=self.exclude,
            keep_excluded=self.keep_excluded,
        )
        if self.cut:
            votes = cut_scale(votes, self.cut)
        if crowd and group is None:
            votes = votes.crowd()
        if self.split_by:
            votes = split_raters(votes, self._answers(frame, self.split_by))
        return votes.of(group)

    def _answers(self, frame: "pd.DataFrame", column: str) -> "pd.Series":
        from analysis.votes.reading import rater_answers, read_rater_table

        return rater_answers(read_rater_table(self.raters) if self.raters else frame, column)


def _noted(votes: "Votes") -> "Votes":
    for text in votes.notes:
        note(text)
    return votes


def vote_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the shared options, which reach the command as one `choice: VoteChoice`."""

    @functools.wraps(function)
    def gathered(**given: Any) -> Any:
        choice = VoteChoice(**{field.name: given.pop(field.name) for field in fields(VoteChoice)})
        return function(choice=choice, **given)

    return functools.reduce(lambda command, option: option(command), reversed(_OPTIONS), gathered)
