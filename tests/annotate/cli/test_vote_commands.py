import csv
import io
import json
import subprocess
import sys

import pytest

from analysis.files.reading import read_table
from analysis.plots.style import short_name
from annotate.cli.terminal import print_tables
from benchmarks.simulated_votes import simulated_votes

SIDES = ("--rows", "expert", "--columns", "volunteer")


@pytest.fixture(scope="module")
def votes(tmp_path_factory):
    """Simulated, under a name that is neither markup nor a formula to any of our outputs."""
    frame = simulated_votes(20, 7, kind="choice", experts=2)
    frame["years"] = 2 * frame["rater"]
    frame["rater"] = frame["rater"].astype(str).replace("6", r"=$\x$ <b>[i]")
    path = tmp_path_factory.mktemp("votes") / "votes.csv"
    frame.to_csv(path, index=False)
    return path


def rows(result):
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_consensus_is_the_crowds_unless_a_pool_is_named(earpanel, votes):
    crowd = earpanel("consensus", votes)
    assert list(rows(crowd)[0]) == ["clip", "label", "probability", "votes", "tied"]
    assert rows(crowd)[0]["votes"] == "5"
    assert "“expert” is left out" in crowd.stderr
    assert rows(earpanel("consensus", votes, "--group", "expert+volunteer"))[0]["votes"] == "7"


def test_agreement_has_the_same_numbers_as_json_and_as_a_table(earpanel, votes):
    result = json.loads(earpanel("agreement", votes, "--json").stdout)
    alpha, first = (
        result["coefficients"]["krippendorff_alpha"],
        rows(earpanel("agreement", votes))[0],
    )
    assert [float(first[end]) for end in ("value", "low", "high")] == [
        alpha[end] for end in ("value", "low", "high")
    ]
    assert list(result["groups"]) == ["expert", "volunteer"]
    assert len(rows(earpanel("agreement", votes, "--show", "pairs"))) == 21


def test_contingency_as_json(earpanel, votes):
    result = json.loads(earpanel("contingency", votes, *SIDES, "--json").stdout)
    table = result["table"]
    assert result["labels"] == ["bad", "good", "tie"]
    assert result["agreement"] == (table[0][0] + table[1][1]) / 20
    assert result["cohen_kappa"]["low"] < result["cohen_kappa"]["value"]
    assert 0 < result["mcnemar_p"] <= 1


def test_a_saved_consensus_can_be_a_side(earpanel, votes, tmp_path):
    earpanel("consensus", votes, "-o", tmp_path / "model.xlsx")
    sides = ("--rows", "volunteer", "--columns", tmp_path / "model.xlsx")
    assert json.loads(earpanel("contingency", votes, *sides, "--json").stdout)["agreement"] == 1


def test_results_split_by_a_questionnaire_answer(earpanel, votes):
    split = earpanel("agreement", votes, "--group", "volunteer", "--split-by", "years", "--json")
    assert list(json.loads(split.stdout)["groups"]) == [
        "volunteer: 8 or more",
        "volunteer: below 8",
    ]


def test_results_both_ways_are_those_of_two_runs(earpanel, votes):
    both = rows(earpanel("raters", votes, "--exclude", "3", "--show", "exclusions"))[0]
    assert both["with"] == rows(earpanel("agreement", votes))[0]["value"]
    assert both["without"] == rows(earpanel("agreement", votes, "--exclude", "3"))[0]["value"]
    assert both["with"] != both["without"]


def test_a_panel_grows_to_all_the_volunteers(earpanel, votes):
    assert [row["size"] for row in rows(earpanel("panel", votes))] == list("12345")


def test_a_raters_name_stays_text(earpanel, votes, tmp_path, capsys):
    assert "'=$" in earpanel("raters", votes).stdout
    earpanel("raters", votes, "-o", tmp_path / "raters.xlsx")
    table = read_table(tmp_path / "raters.xlsx")
    print_tables({"": table}, [])
    printed = capsys.readouterr().out
    assert r"=$\x$ <b>[i]" in table["rater"].tolist()
    assert "<b>[i]" in printed
    assert max(map(len, printed.splitlines())) <= 80


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["agreement"], "Gwet's AC1"),
        (["agreement", "--show", "pairs"], r"=$\x$ &lt;b"),
        (["raters"], r"=$\x$ &lt;b"),
        (["panel"], "One expert, with the other experts"),
        (["contingency", *SIDES], "tie"),
    ],
)
def test_figures(earpanel, votes, tmp_path, command, words):
    earpanel(*command, votes, "-o", tmp_path / "figure.svg")
    assert words in (tmp_path / "figure.svg").read_text()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["agreement", "--show", "repeats"], "no rows for “repeats”"),
        (["panel", "--experts", "teachers"], "No group or rater called “teachers”"),
        (["consensus", "--options", "good,poor"], "the label “bad” is not one of the options"),
    ],
)
def test_bad_input_exits_with_its_cause(earpanel, votes, words, cause):
    result = earpanel(*words, votes)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


def test_figures_keep_the_end_of_a_long_name():
    assert short_name("simulated-volunteer-12") == "simu…unteer-12"


def test_the_input_is_never_overwritten(earpanel, votes):
    before = votes.read_bytes()
    assert earpanel("consensus", votes, "-o", votes).exit_code == 1
    assert votes.read_bytes() == before


def test_help_and_the_vote_commands_load_no_site_audio_or_plotting(votes):
    script = f"""
import sys
from annotate.cli.main import main

def run(*words):
    main(list(words), standalone_mode=False)
    return {{name.partition(".")[0] for name in sys.modules}}

assert not run("--help") & {{"numpy", "pandas"}}
for words in ["consensus"], ["agreement"], ["raters"], ["panel"], ["contingency", *{SIDES}]:
    loaded = run(*words, sys.argv[1])
heavy = loaded & {{"django", "av", "librosa", "soundfile", "numba", "matplotlib", "sklearn"}}
assert not heavy, heavy
"""
    done = subprocess.run([sys.executable, "-c", script, votes], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-500:]
