from pathlib import Path

import click

from analysis.audio.pitch_settings import PitchSettings
from analysis.learning.recipe import Recipe
from annotate.cli.model_options import Outlet, recipe_options, report_options
from annotate.cli.output import note, progress_bar, show
from annotate.cli.take_options import jobs_option, paths_argument, pitch_options, report_failures
from annotate.cli.vote_options import FILE, VoteChoice, group_option


@click.command()
@paths_argument
@click.argument("votes_file", metavar="VOTES", type=FILE)
@group_option
@click.option(
    "--setting",
    type=int,
    metavar="NUMBER",
    help="Do not search: give this setting's descriptors and labels, as with -o FILE.arff.",
)
@recipe_options(without=("descriptors", "repeats"))
@pitch_options
@jobs_option
@report_options("scores, settings")
def command(
    paths: tuple[Path, ...],
    votes_file: Path,
    group: str | None,
    setting: int | None,
    choice: VoteChoice,
    recipe: Recipe,
    pitch: PitchSettings,
    jobs: int | None,
    outlet: Outlet,
) -> None:
    """Search the 5,488 settings of the tuning descriptors.

    PATH is audio, a contour or a folder. The winner's score is corrected for having been picked.
    """
    from analysis.audio.batch import Failure, for_each_take
    from analysis.audio.clip_specs import clips_in
    from analysis.files.clips import read_clip_table
    from analysis.parameter_search import numbered_setting, search, setting_table

    chosen = None if setting is None else numbered_setting(setting)
    votes = choice.load(votes_file)
    votes.of(group)  # a mistyped group is refused before the listening
    found = clips_in(paths, choice.clips, pitch)
    for text in found.notes:
        note(text)
    with progress_bar("Tracking pitch") as progress:
        heard = for_each_take(
            found.clips, lambda _, take: take.contour, pitch=pitch, jobs=jobs, progress=progress
        )
    contours = {clip: one for clip, one in heard.items() if not isinstance(one, Failure)}
    failures = [one.message for one in heard.values() if isinstance(one, Failure)]
    if not contours:
        report_failures(failures)
    clips = read_clip_table(choice.clips) if choice.clips else None
    if chosen:
        table = setting_table(contours, votes, chosen, group=group, clips=clips, recipe=recipe)
        # Weka would learn from the clips' names.
        for_weka = outlet.output and outlet.output.suffix.lower() == ".arff"
        show(table.reset_index(drop=bool(for_weka)), as_json=outlet.as_json, output=outlet.output)
    else:
        with progress_bar("Searching") as progress:
            report = search(
                contours, votes, group=group, clips=clips, recipe=recipe, progress=progress
            )
        outlet.show(report, votes)
    report_failures(failures)
