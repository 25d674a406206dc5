import doctest
import re
import shlex
from pathlib import Path

import pytest

from analysis.files import rows
from benchmarks.simulated_votes import simulated_votes

DOCS = Path(__file__).parents[3] / "docs"


@pytest.mark.parametrize("page", ["statistics.md", "files.md"])
def test_the_python_examples_give_what_they_show(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("votes.csv").write_text(re.search(r"```csv\n([^`]+)", (DOCS / "files.md").read_text())[1])
    failed, tried = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert tried > 0 == failed


def test_the_commands_run(earpanel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = simulated_votes(12, 5, kind="choice", experts=2)
    frame.assign(rater="v" + frame["rater"].astype(str)).to_csv("votes.csv", index=False)
    commands = re.findall(r"earpanel (\w+ votes\.csv[^`\n]*)", (DOCS / "statistics.md").read_text())
    assert {earpanel(*shlex.split(command)).exit_code for command in commands} == {0}


def test_the_stated_limits_are_the_real_ones():
    page = (DOCS / "files.md").read_text()
    for limit in (rows.MAX_LINES, rows.MAX_CELLS, rows.MAX_CHARACTERS):
        assert f"| {limit:,} |" in page
    assert f"| {rows.MAX_BYTES // 2**20} MB" in page
