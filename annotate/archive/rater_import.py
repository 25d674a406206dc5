"""What is known of imported raters besides their votes: questionnaire answers and exclusions."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.db import transaction

from analysis.errors import EarpanelError, listed
from analysis.files.reading import column_key, place
from analysis.votes.filtering import is_a_reason
from analysis.votes.reading import read_rater_table
from analysis.votes.scale import match_labels
from analysis.votes.wording import counted
from annotate.listening.exclusion import exclude
from annotate.listening.models import Rater, Vote
from annotate.listening.rater_table import item_column, rater_columns
from annotate.listening.steps import stored_answer
from annotate.studies.models import QUESTIONNAIRES, Study


def import_raters(study: Study, path: Path) -> list[str]:
    """Fill in the raters whose votes were imported, and return what was left out."""
    ours = {column_key(name) for name in rater_columns(study)}
    table = read_rater_table(path, expect=ours, name=path.name)
    if "rater" not in table:
        raise EarpanelError(f"{place(table)}: there is no column “rater”, only {listed(table)}.")
    raters: dict[str, list[Rater]] = {}
    for rater in Rater.objects.filter(group__study=study, link=None).select_related("group"):
        raters.setdefault(rater.name, []).append(rater)
    seen, unknown = set(), []
    for line, row in table.to_dict("index").items():
        group = column_key(row.get("group", ""))
        found = [r for r in raters.get(row["rater"], []) if group in ("", column_key(r.group.name))]
        if not found:
            unknown.append(row["rater"])
            continue
        try:
            if len(found) > 1:
                raise EarpanelError(f"Several groups have a “{row['rater']}”. Give their group.")
            if found[0].pk in seen:
                raise EarpanelError(f"“{row['rater']}” already has a row.")
            _fill_in(study, found[0], row)
        except EarpanelError as error:
            raise EarpanelError(f"{place(table, line)}: {error}") from None
        seen.add(found[0].pk)
    unasked = [name for name in table if name not in ours]
    notes = {
        f"left out {counted(len(unknown), 'rater')} with no votes: {listed(unknown)}.": unknown,
        f"left out {listed(unasked)}, which no questionnaire of the study asks.": unasked,
    }
    return [f"{place(table)}: {note}" for note, subjects in notes.items() if subjects]


@transaction.atomic
def _fill_in(study: Study, rater: Rater, row: Mapping[Any, str]) -> None:
    for questionnaire in QUESTIONNAIRES:
        answers = {}
        for item in study.items_of(questionnaire):
            if given := row.get(column_key(item_column(item["name"]))):
                given = match_labels([given], item["options"]).get(given, given)
                answers[item["name"]] = stored_answer(item, given)
        if answers:
            setattr(rater, questionnaire, answers)
    rater.save(update_fields=QUESTIONNAIRES)
    if is_a_reason(reason := row.get("excluded", "")):
        # An export repeats the rater's reason on each vote, where it could not be undone.
        theirs = Vote.objects.filter(trial__rater=rater, excluded=reason)
        rater.trials.filter(votes__in=theirs).exclude(tally=None).update(has_place=True)
        theirs.update(excluded="")
        exclude(rater, reason)
