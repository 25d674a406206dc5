from pathlib import Path
from typing import TYPE_CHECKING

import click

from analysis.trials.kinds import KINDS
from annotate.cli.output import note, output_options, show
from annotate.cli.vote_options import FILE, VoteChoice, group_option, vote_options

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@click.command()
@click.argument("votes", type=FILE)
@group_option
@click.option("--kind", type=click.Choice(KINDS), help="By default, what the file shows.")
@click.option("--no-screening", is_flag=True, help="MUSHRA: keep listeners who fail its checks.")
@click.option("--as-votes", is_flag=True, help="Give the scores as votes, for train or compare.")
@vote_options
@output_options
def command(
    votes: Path,
    group: str | None,
    kind: str | None,
    no_screening: bool,
    as_votes: bool,
    choice: VoteChoice,
    as_json: bool,
    output: Path | None,
) -> None:
    """The results of A/B, best-worst, ABX or MUSHRA trials, by group."""
    from analysis.files.clips import read_clip_table
    from analysis.trials.ranking import COLUMN_HELP, rank
    from analysis.votes.reading import rater_answers, read_rater_table, read_votes

    if choice.options or choice.level or choice.cut:
        raise click.UsageError("--options, --level and --cut do not apply to comparison trials.")
    if choice.raters and not choice.split_by:
        raise click.UsageError("--raters needs --split-by, to name one of its columns.")
    frame = read_votes(votes)
    raters = read_rater_table(choice.raters) if choice.raters else frame
    result = rank(
        frame,
        question=choice.question,
        group=group,
        kind=kind,
        duplicates=choice.duplicates,
        clips=read_clip_table(choice.clips) if choice.clips else None,
        exclude=choice.exclude,
        keep_excluded=choice.keep_excluded,
        split_by=rater_answers(raters, choice.split_by) if choice.split_by else None,
        screen=not no_screening,
    )
    for text in result.notes:
        note(text)

    def figure() -> "Figure":
        from analysis.plots.trials import ranking_figure

        return ranking_figure(result)

    if as_votes:
        show(result.score_votes(), as_json=as_json, output=output, sentences=result.sentences)
        return
    show(
        result.table,
        as_json=as_json,
        output=output,
        data=result.summary() if as_json or output else None,
        sentences=result.sentences,
        details=result.details,
        figure=figure,
        help=COLUMN_HELP,
    )
