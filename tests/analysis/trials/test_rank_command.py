import io
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from analysis.plots.trials import ranking_figure
from analysis.trials.questionnaire_file import read_questionnaire
from analysis.trials.ranking import rank

HEADER = "clip,rater,label,trial,position,purpose,excluded\n"
ONE_TRIAL = "a,ana,chosen,1,1\nb,ana,other,1,2\n"


@pytest.fixture
def ranked(earpanel, tmp_path):
    def run(text, *options):
        (tmp_path / "votes.csv").write_text(text)
        return earpanel("rank", tmp_path / "votes.csv", *options)

    return run


def wins(result):
    return pd.read_csv(io.StringIO(result.stdout)).set_index("clip")["wins"].to_dict()


def test_a_file_gives_the_functions_numbers(ranked, simulated_choices):
    votes = simulated_choices(np.linspace(-1, 1, 6), size=4)
    printed = json.loads(ranked(votes.to_csv(index=False), "--json").stdout)
    assert printed == rank(votes).summary()


def test_webmushra_results_are_read(ranked, mushra_votes):
    item, condition = mushra_votes["clip"].str.split("/", expand=True).T.to_numpy()
    results = pd.DataFrame(
        {"session_test_id": "test", "age": 30, "session_uuid": mushra_votes["rater"]}
        | {"trial_id": item, "rating_stimulus": condition, "rating_score": mushra_votes["label"]}
    )
    printed = json.loads(ranked(results.to_csv(index=False), "--json").stdout)
    assert printed["results"] == rank(mushra_votes).summary()["results"]


@pytest.mark.parametrize(
    ("more", "note"),
    [
        ("b,ana,chosen,2,1\na,ana,other,2,2\n", "sets aside 1 repeat"),
        ("b,bo,chosen,1,1,training\na,bo,other,1,2,training\n", "gold or training"),
        ("b,bo,chosen,1,1,,late\na,bo,other,1,2\n", "1 trial with an excluded row"),
        ("b,bo,,1,1\na,bo,,1,2\n", "1 trial with no answer"),
        ("a,bo,chosen,1,1\na,bo,other,1,2\n", "1 trial of a clip against itself"),
    ],
)
def test_trials_that_do_not_count_are_left_out_with_a_note(ranked, more, note):
    result = ranked(HEADER + ONE_TRIAL + more)
    assert wins(result) == {"a": 1, "b": 0}
    assert note in result.stderr


def test_repeats_count_on_request(ranked):
    text = HEADER + ONE_TRIAL + "b,ana,Chosen,2,1\na,ana,,2,2\n"
    assert wins(ranked(text, "--duplicates", "last")) == {"a": 0, "b": 1}
    assert wins(ranked(text, "--duplicates", "all")) == {"a": 1, "b": 1}


def test_raters_can_be_split_by_an_answer(ranked):
    text = "clip,rater,label,Trial,sings\na,x,1,1,no\nb,x,0,1,no\na,y,0,1,yes\nb,y,1,1,yes\n"
    table = pd.read_csv(io.StringIO(ranked(text, "--kind", "ab", "--split-by", "sings").stdout))
    assert table.query("rank == 1")[["group", "clip"]].to_numpy().tolist() == [
        ["no", "a"],
        ["yes", "b"],
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + ONE_TRIAL + "c,ana,chosen,2,1\n", "line 4: the trial has “c: chosen”"),
        (HEADER + ONE_TRIAL.replace("other", "chosen"), "An A/B trial has two rows"),
        (HEADER + ONE_TRIAL + "c,ana,x,1,3\n", "An ABX trial has three rows"),
        (HEADER + ONE_TRIAL.replace("chosen", "best"), "one “best” and one “worst”"),
        (HEADER + ONE_TRIAL.replace("other", "lost"), "line 3: the label “lost”"),
        ("clip,rater,label\na,ana,chosen\nb,ana,other\n", "needs a “trial”"),
        ("clip,rater,label\na,ana,good\nb,ana,bad\n", "use “earpanel consensus”"),
        ("clip,rater,label,kind\na,ana,80,mushra\n", "needs an “item” and a “condition”"),
        ("clip,rater,label\na/reference,ana,\n", "no trial has an answer"),
        ("clip,rater,label,trial,kind\na,ana,,1,ab\nb,ana,,1,ab\n", "no trial has an answer"),
    ],
)
def test_a_malformed_file_is_refused_with_its_cause(ranked, text, message):
    result = ranked(text)
    assert result.exit_code == 1
    assert message in result.stderr


def test_scores_are_saved_as_votes_and_as_a_figure(ranked, earpanel, tmp_path):
    ranked(HEADER + ONE_TRIAL, "--as-votes", "-o", tmp_path / "scores.csv")
    labels = pd.read_csv(io.StringIO(earpanel("consensus", tmp_path / "scores.csv").stdout))
    assert labels["label"][0] == -labels["label"][1] > 0
    ranked(HEADER + ONE_TRIAL, "-o", tmp_path / "scores.svg")
    assert "Bradley-Terry score" in (tmp_path / "scores.svg").read_text()


def test_a_figure_draws_each_row_of_the_table(mushra_votes, abx_votes, simulated_choices):
    many = simulated_choices(np.linspace(-1, 1, 40), raters=1)
    for votes, column in (
        (mushra_votes, "mean"),
        (abx_votes({"a": (3, 4)}), "share"),
        (many, "score"),
    ):
        result = rank(votes)
        dots = ranking_figure(result).axes[0].collections[-1].get_offsets()
        assert dots[:, 0].tolist() == result.table[column].tolist()


def test_the_manuals_files_are_read(ranked, tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "comparisons.md").read_text()
    votes, items = re.findall(r"```csv\n(.*?)```", manual, re.DOTALL)
    assert wins(ranked(votes)) == {"take1": 2, "take2": 0, "take3": 0}
    (tmp_path / "items.csv").write_text(items)
    kinds = [item["kind"] for item in read_questionnaire(tmp_path / "items.csv")]
    assert kinds == ["scale", "scale", "choice", "number", "text"]
