"""The commands that give a question's results again from the files in the zip of everything."""

import shlex
from collections.abc import Iterator

from annotate.archive.html_report import Result
from annotate.results.models import Run
from annotate.results.records import read_record
from annotate.results.run_wording import unusual_settings


def commands_for(result: Result) -> list[str]:
    return [
        shlex.join(["earpanel", *words, "--question", result.topic]) for words in _commands(result)
    ]


def _commands(result: Result) -> Iterator[list[str]]:
    made = {each["name"]: each["data"] for each in result.report.sections if "data" in each}
    study, run = result.question.study, result.comparison
    if "scores" in made:
        screens = study.compared_by != "mushra" or study.comparison.get("post_screening", True)
        yield ["rank", "votes.csv", *["--no-screening"] * (not screens)]
        return
    if "agreement" in made and not study.stopped_early:
        yield ["agreement", "votes.csv"]
    if table := made.get("contingency"):
        yield ["contingency", "votes.csv", "--rows", table["rows"], "--columns", table["columns"]]
    if run and run.result:
        yield ["compare", "descriptors.csv", "votes.csv", "--clips", "clips.csv", *_options(run)]


def _options(run: Run) -> Iterator[str]:
    """With the descriptors that it did use, which the site may have chosen for the question."""
    used = ",".join(read_record(run.result)["recipe"]["descriptors"])
    settings = {"groups": ",".join(run.groups)} | unusual_settings(run) | {"descriptors": used}
    for name, value in settings.items():
        yield "--classifier" if name == "classifiers" else f"--{name.replace('_', '-')}"
        yield value
