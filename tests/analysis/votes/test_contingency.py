from itertools import product

import numpy as np
import pandas as pd
import pytest

from analysis.errors import EarpanelError
from analysis.votes.contingency import contingency
from analysis.votes.selection import select_votes
from analysis.votes.symmetry import direction_p


def test_ties_have_their_own_row_and_column(panel):
    votes = panel({"e": "gbgb", "v": "gbgg", "w": "gbb."}, grouped=True)
    result = contingency(votes, rows="expert", columns="volunteer")
    assert result.labels == ("b", "g", "tie")
    assert result.table.tolist() == [[1, 1, 0], [0, 1, 1], [0, 0, 0]]
    assert result.cohen_kappa.value == pytest.approx(0.2)
    assert result.cohen_kappa_without_ties.value == pytest.approx(0.4)
    assert result.disputed["clip"].tolist() == ["2", "3"]
    assert result.independent


def test_a_pool_that_holds_the_other_side_is_not_independent(panel):
    votes = panel({"e": "gb", "v": "gb"}, grouped=True)
    result = contingency(votes, rows="expert", columns="expert+volunteer")
    assert result.shared_raters == ("e",)
    assert "not independent" in " ".join(result.sentences)


@pytest.mark.parametrize(("performers", "p", "claim"), [(12, 2 / 2**12, True), (2, 0.5, False)])
def test_the_stricter_side_is_named_only_if_enough_performers_show_it(performers, p, claim):
    rows = [(clip, *vote) for clip in range(12) for vote in (("e", "bad"), ("v", "good"))]
    frame = pd.DataFrame(rows, columns=["clip", "rater", "label"])
    votes = select_votes(frame.assign(performer=frame["clip"] % performers))
    result = contingency(votes, rows="e", columns="v")
    assert result.mcnemar_p == pytest.approx(p)
    assert ("“e” is the stricter" in " ".join(result.sentences)) == claim


def test_the_test_by_performer_is_exact():
    net = np.array([3, -1, 2, 2, 5, 1])
    swapped = np.array(list(product([1, -1], repeat=6))) @ net
    found = direction_p(np.repeat(np.sign(net), abs(net)), np.repeat(range(6), abs(net)))
    assert found == pytest.approx((abs(swapped) >= net.sum()).mean())


def test_a_models_labels_are_a_side_and_strays_are_reported(panel):
    model = pd.Series({"0.wav": "G", "1.wav": "g", "9.wav": "b"}, name="model")
    result = contingency(panel({"e": "gbb"}), rows="e", columns=model)
    assert (result.table.tolist(), result.unpaired) == ([[0, 1], [0, 1]], 1)
    assert "“9.wav”" in result.notes[0]


def test_a_scale_is_tabled_by_its_median_and_never_ties(panel):
    votes = panel({"e": "135", "v": "125", "w": "25.", "x": "53."}, grouped=True)
    result = contingency(votes, rows="expert", columns="volunteer")
    assert (result.ties, result.by_clip["column"].tolist()) == (0, ["2", "3", "5"])


def test_sides_without_a_common_clip_are_refused(panel):
    with pytest.raises(EarpanelError, match="No clip has a label from both"):
        contingency(panel({"e": "g.", "v": ".b"}), rows="e", columns="v")
