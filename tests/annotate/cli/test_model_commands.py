import io
import json
import subprocess
import sys

import pandas as pd
import pytest

from tests.simulated_study import simulate
from tests.sung_contours import choir, save, sung


@pytest.fixture
def tables(tmp_path):
    paths = tmp_path / "descriptors.csv", tmp_path / "votes.csv"
    for table, path in zip(simulate(), paths, strict=True):
        table.to_csv(path, index=False)
    return paths


@pytest.fixture
def takes(tmp_path):
    contours, votes = choir(8)
    (tmp_path / "takes").mkdir()
    for clip, contour in contours.items():
        save(contour, tmp_path / "takes" / f"{clip}.csv")
    votes.to_csv(tmp_path / "labels.csv", index=False)
    return tmp_path / "takes", tmp_path / "labels.csv"


def csv_of(result):
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout))


def test_evaluate_prints_scores_and_says_what_they_mean(earpanel, tables):
    words = "evaluate", *tables, "--group", "expert", "--classifier", "knn, stump", "--repeats", 1
    result = earpanel(*words)
    scores = json.loads(earpanel(*words, "--json").stdout)["results"]
    assert csv_of(result)["classifier"].tolist() == ["knn", "stump"]
    for metric in ("accuracy", "balanced_accuracy", "roc_auc"):
        assert csv_of(result)[metric].tolist() == pytest.approx([row[metric] for row in scores])
    assert "never heard its performer" in result.stderr


def test_compare_gives_the_matrix_as_json_and_as_a_figure(earpanel, tables, tmp_path):
    words = "compare", *tables, "--groups", "expert,crowd", "--repeats", 1
    report = json.loads(earpanel(*words, "--json").stdout)
    assert report["matrix"]["crowd"]["expert"]["accuracy"] > 0.75
    assert not report["difference"]["significant"]
    earpanel(*words, "--show", "curve", "-o", tmp_path / "curve.pdf")
    assert (tmp_path / "curve.pdf").read_bytes().startswith(b"%PDF")


def test_explain_ranks_and_saves_the_table_for_weka(earpanel, tables, tmp_path):
    result = earpanel("explain", *tables, "--group", "expert", "--arff", tmp_path / "table.arff")
    assert csv_of(result)["descriptor"][0] == "pitch"
    heading, rows = (tmp_path / "table.arff").read_text().split("@data\n")
    assert heading.split()[-3:] == ["@attribute", "label", "{bad,good}"]
    assert "clip" not in heading
    assert len(rows.splitlines()) == 60


def test_from_takes_to_a_model_to_advice(earpanel, takes, tmp_path):
    folder, votes = takes
    table, model = tmp_path / "described.csv", tmp_path / "model.json"
    earpanel("describe", folder, "-o", table)
    assert earpanel("train", table, votes, "-o", model).exit_code == 0
    assert csv_of(earpanel("predict", model, table))["label"].tolist() == ["good", "bad"] * 4

    take = save(sung([0, 0, 0, 0, -45, 0, 0, 0, 0, 0]), tmp_path / "new.csv")
    [passage] = csv_of(earpanel("advise", take)).to_dict("records")
    assert (passage["direction"], pd.isna(passage["verdict"])) == ("flat", True)
    advice = json.loads(
        earpanel("advise", folder / "take01.csv", "--model", model, "--json").stdout
    )
    assert advice["verdict"] == "bad"
    assert (
        csv_of(earpanel("advise", folder / "take00.csv", "--model", model))["verdict"][0] == "good"
    )


def test_search_names_a_winner_whose_table_weka_reads(earpanel, takes, tmp_path, program):
    winner = json.loads(earpanel("search", *takes, "--folds", 3, "--json").stdout)["winner"]
    arff = tmp_path / "winner.arff"
    earpanel("search", *takes, "--setting", winner["setting"], "-o", arff)
    command = [program("weka"), "-c", "weka.core.Instances", arff]
    summary = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Num Instances:  8" in summary
    assert f"outline_{winner['bps']}" in summary


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["evaluate", "--group", "jury"], "No group or rater called “jury”"),
        (["evaluate", "--folds", 1], "folds must be a whole number from 2"),
        (["evaluate", "--repeats", 1, "--show", "nothing"], "There is no table “nothing”"),
        (["explain", "--classifier", "all"], "only “evaluate” takes several"),
        (["compare", "--groups", "expert"], "two different groups"),
    ],
)
def test_bad_input_is_named(earpanel, tables, words, message):
    result = earpanel(words[0], *tables, *words[1:])
    assert result.exit_code != 0
    assert message in result.stderr


def test_an_input_is_never_overwritten(earpanel, tables):
    before = tables[1].read_bytes()
    assert earpanel("train", *tables, "-o", tables[1]).exit_code != 0
    assert earpanel("explain", *tables, "--arff", tables[1]).exit_code != 0
    assert tables[1].read_bytes() == before


def test_files_given_the_wrong_way_round_are_refused(earpanel, tables):
    assert "not a model" in earpanel("predict", *tables).stderr
    assert earpanel("evaluate", *tables[::-1]).exit_code == 1


def test_help_loads_no_heavy_library_and_a_comparison_no_site(tables):
    script = """
import sys
from annotate.cli.main import main
main(["--help"], standalone_mode=False)
assert not {"sklearn", "scipy", "matplotlib", "librosa", "av", "numba"} & set(sys.modules)
main(["compare", *sys.argv[1:], "--groups", "expert,crowd"], standalone_mode=False)
assert not {"django", "sklearn", "matplotlib"} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script, *tables], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
