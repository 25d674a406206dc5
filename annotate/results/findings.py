"""The sections of a question's results. Each calls what the commands on files call."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from analysis.errors import EarpanelError
from analysis.plots.agreement import agreement_figure, pairs_figure
from analysis.plots.contingency import contingency_figure
from analysis.plots.panel_size import panel_figure
from analysis.plots.raters import raters_figure
from analysis.plots.trials import ranking_figure
from analysis.trials.ranking import COLUMN_HELP as RANKING_HELP
from analysis.votes.agreement import agreement
from analysis.votes.consensus import consensus
from analysis.votes.contingency import contingency
from analysis.votes.crosstab import Contingency
from analysis.votes.exclusions import exclusion_effect
from analysis.votes.panel_size import panel_curve
from analysis.votes.raters import rater_report
from analysis.votes.result_table import ResultTable
from analysis.votes.wording import counted
from annotate.results.evidence import Evidence
from annotate.results.records import predictions
from annotate.results.sections import Section
from annotate.results.viewpoint import MODEL
from annotate.studies.models import Question
from annotate.studies.questions import KINDS

NEEDS_TWO_GROUPS = (
    "This needs votes from two groups, such as experts and volunteers. So far only {} has any."
)
FIRST_VOTES_ONLY = (
    "Clips stopped getting votes once their consensus was sure, so this uses only the first votes "
    "on each clip, which stopping does not affect."
)

Builder = Callable[[Evidence], Section | None]


def sections_of(question: Question) -> dict[str, tuple[str, Builder]]:
    """By name, in the order shown: the title, and what makes it or says why it cannot be made."""
    if KINDS[question.kind].compares:
        return {"scores": ("Scores", _scores)}
    if question.kind in ("text", "passage"):
        return {"answers": ("Answers", _answers if question.kind == "text" else _passages)}
    return {
        "agreement": ("Agreement", _agreement),
        "contingency": ("Contingency table", _contingency),
        "panel": ("How many volunteers equal one expert", _panel),
        "consensus": ("Each clip's label", _consensus),
        "raters": ("Raters", _raters),
        "exclusions": ("Exclusions", _exclusions),
    }


def _sides(evidence: Evidence) -> tuple[str, str]:
    if evidence.sides is None:
        raise EarpanelError(NEEDS_TWO_GROUPS.format(f"“{evidence.votes.group_names[0]}”"))
    return evidence.sides


def _agreement(evidence: Evidence) -> Section:
    found = agreement(evidence.unstopped_votes)
    tables = found.tables()
    figures = {"agreement": ("Agreement, with 95% intervals", partial(agreement_figure, found))}
    if "pairs" in tables:
        figures["pairs"] = ("Agreement between pairs of raters", partial(pairs_figure, found))
    notes = [*evidence.votes.notes, *[FIRST_VOTES_ONLY] * evidence.stopped_early]
    data = {key: found.summary()[key] for key in ("coefficients", "groups")}
    data["performers"] = found.performers
    return Section(found.sentences, tables, figures, notes, data)


def crossed(evidence: Evidence) -> Contingency:
    rows, columns = (_source(evidence, side) for side in _sides(evidence))
    return contingency(evidence.votes, rows=rows, columns=columns)


def _source(evidence: Evidence, side: str) -> str | pd.Series:
    number = side.removeprefix(MODEL)
    if side.startswith(MODEL) and number.isascii() and number.isdigit() and len(number) < 12:
        return predictions(evidence.question, int(number)).rename(side)
    return side


def _contingency(evidence: Evidence) -> Section:
    found = crossed(evidence)
    figures = {"contingency": ("The table as a figure", partial(contingency_figure, found))}
    data = {key: value for key, value in found.summary().items() if key != "disputed"}
    return Section(found.sentences, found.tables(), figures, found.notes, data)


def _panel(evidence: Evidence) -> Section | None:
    experts, crowd = _sides(evidence)
    if experts.startswith(MODEL) or crowd.startswith(MODEL):
        return None
    found = panel_curve(evidence.unstopped_votes, experts=experts, crowd=crowd)
    figures = {"panel": ("Agreement with the experts, by panel size", partial(panel_figure, found))}
    notes = [FIRST_VOTES_ONLY] * evidence.stopped_early
    return Section(found.sentences, found.tables(), figures, notes, found.summary())


def consensus_method(evidence: Evidence) -> str | None:
    unequal_votes = evidence.stopped_early and not evidence.votes.scale.ordered
    return evidence.viewpoint.method or ("weighted" if unequal_votes else None)


def _consensus(evidence: Evidence) -> Section:
    votes, method = evidence.votes, consensus_method(evidence)
    found = {name: consensus(votes.of(name), method=method) for name in votes.group_names}
    tables = {name: each.tables()["consensus"] for name, each in found.items()}
    frame = pd.concat([table.frame.assign(group=name) for name, table in tables.items()])
    frame = frame[["clip", "group", *frame.columns.drop(["clip", "group"])]]
    frame = frame.dropna(axis="columns", how="all").sort_values("clip", kind="stable")
    first = next(iter(tables.values()))
    return Section(
        [sentence for each in found.values() for sentence in each.sentences],
        {"consensus": ResultTable(first.title, first.meaning, frame, first.help)},
        data={"method": next(iter(found.values())).method},
    )


def _raters(evidence: Evidence) -> Section:
    votes = evidence.select(evidence.forgiven)
    found = rater_report(votes)
    names = dict(
        zip(votes.raters, zip(votes.groups, votes.written_names, strict=True), strict=True)
    )
    data = {"flagged": found.flagged, "who": [names[rater] for rater in found.raters["rater"]]}
    figures = {"raters": ("Each rater beside the others", partial(raters_figure, found))}
    notes = ["Excluded raters are included here."] * bool(evidence.excluded_raters)
    return Section(found.sentences, found.tables(), figures, notes, data)


def _exclusions(evidence: Evidence) -> Section | None:
    if not evidence.excluded_raters:
        return None
    found = exclusion_effect(evidence.select(evidence.frame), evidence.select(evidence.forgiven))
    reasons = pd.DataFrame(sorted(evidence.excluded_raters.items()), columns=["rater", "reason"])
    tables = {"excluded": ResultTable("Excluded raters", "Who is left out, and why.", reasons)}
    return Section(found.sentences, found.tables() | tables)


def _scores(evidence: Evidence) -> Section:
    found = evidence.ranking
    figures = {"scores": ("Scores, with 95% intervals", partial(ranking_figure, found))}
    frames = {"Scores": found.table, **found.details}
    tables = {
        title.lower().replace(" ", "-"): ResultTable(title, "", frame, RANKING_HELP)
        for title, frame in frames.items()
    }
    return Section(found.sentences, tables, figures, found.notes, {"finding": found.finding})


def _given(evidence: Evidence) -> pd.DataFrame:
    rows = evidence.counted
    return rows[rows["excluded"] == ""].sort_values(["clip", "group", "rater"])


def _answers(evidence: Evidence) -> Section:
    rows = _given(evidence)[["clip", "group", "rater", "label"]]
    table = ResultTable(
        "Answers", "In raters' own words.", rows.rename(columns={"label": "answer"})
    )
    said = f"{counted(rows['rater'].nunique(), 'rater')} wrote {counted(len(rows), 'answer')}."
    return Section([said], {"answers": table})


def _passages(evidence: Evidence) -> Section:
    marks: list[tuple[Any, ...]] = [
        (row.clip, row.group, row.rater, *passage)
        for row in _given(evidence).itertuples()
        for passage in json.loads(str(row.label))
    ]
    rows = pd.DataFrame(marks, columns=["clip", "group", "rater", "start", "end"])
    table = ResultTable("Marked passages", "In seconds. A clip's page draws them.", rows)
    said = f"{counted(rows['rater'].nunique(), 'rater')} marked {counted(len(rows), 'passage')}."
    return Section([said], {"passages": table})
