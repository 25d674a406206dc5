"""How often an experiment claims a finding when the labels were shuffled among performers."""

from dataclasses import replace

import numpy as np

from analysis.audio.take import Take
from analysis.experiments import compare, evaluate, explain, prepare
from analysis.learning.recipe import Recipe
from analysis.parameter_search import distinct_columns, search_columns
from analysis.votes.selection import select_votes
from benchmarks.measuring import data_folder, hardware, print_table
from benchmarks.model_data import exam_descriptors, singing_descriptors, votes_in

SHUFFLES = 200


def shuffles(votes, table):
    """Each performer's clips get all the votes of another performer's. All have as many clips."""
    blocks = np.array(table.groupby("performer")["clip"].agg(sorted).tolist())
    frame, random = votes.frame().drop(columns="performer"), np.random.default_rng(0)
    for _ in range(SHUFFLES):
        renamed = dict(zip(blocks.ravel(), random.permutation(blocks).ravel(), strict=True))
        yield select_votes(frame.assign(clip=frame["clip"].map(renamed)))


def claims(record):
    """Whether anything in a result is called significant: any model, subset, difference or
    correlation."""
    if isinstance(record, list):
        return any(map(claims, record))
    if not isinstance(record, dict):
        return False
    unlike_the_first = (record.get("corrected_p") or 1) < 0.05
    return bool(record.get("significant")) or unlike_the_first or claims(list(record.values()))


def row(name, reports):
    records = [replace(report, tables=[]).to_dict() for report in reports]
    claimed = sum(map(claims, records))
    scores = [record["headline"][0]["value"] for record in records]
    picked = [r["uncorrected"][r["data"]["metric"]] for r in records if "uncorrected" in r]
    return [
        name,
        f"{claimed} ({claimed / SHUFFLES:.1%})",
        f"{np.mean(scores):.3f}",
        f"{np.mean(picked):.3f}" if picked else "",
    ]


def rows(data):
    singing = singing_descriptors(data)
    classes, scale = (
        list(shuffles(votes_in(data / "singing" / file), singing))
        for file in ("votes.csv", "scores.csv")
    )
    takes = sorted((data / "singing/audio").iterdir())
    columns = distinct_columns([Take(path).contour for path in takes])
    datasets = (prepare(singing, v, ["expert"], None, Recipe(repeats=1)) for v in classes)
    yield row("Singing, good or bad: search", (search_columns(d, *columns) for d in datasets))
    for kind, shuffled in (("good or bad", classes), ("scores", scale)):
        yield row(
            f"Singing, {kind}: compare",
            (compare(singing, votes, groups=["expert", "panel"]) for votes in shuffled),
        )
        for experiment in (evaluate, explain):
            reports = (experiment(singing, votes, group="expert") for votes in shuffled)
            yield row(f"Singing, {kind}: {experiment.__name__}", reports)
    thesis = Recipe(classifiers=["thesis"])
    yield row(
        "Singing, good or bad: evaluate --classifier thesis",
        (evaluate(singing, votes, group="expert", recipe=thesis) for votes in classes),
    )
    exam = exam_descriptors(data)
    jury = shuffles(votes_in(data / "exam/jury.csv"), exam)
    yield row("Exam, pass or fail: evaluate", (evaluate(exam, votes) for votes in jury))


def main():
    columns = ["Experiment", "Runs that claim a finding", "Mean score", "As picked"]
    print_table(f"{SHUFFLES} shuffles", columns, rows(data_folder()))
    print(f"\n{hardware()}")


if __name__ == "__main__":
    main()
