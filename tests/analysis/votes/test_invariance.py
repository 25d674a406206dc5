"""No result depends on the order of rows, or on what clips, raters and categories are called."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.errors import EarpanelError
from analysis.votes.agreement import agreement
from analysis.votes.consensus import METHODS, consensus
from analysis.votes.contingency import contingency
from analysis.votes.panel_size import panel_curve
from analysis.votes.raters import rater_report
from analysis.votes.registry import COEFFICIENTS, all_coefficients
from analysis.votes.selection import select_votes
from benchmarks.simulated_votes import simulated_votes

CLIP, RATER = np.random.default_rng(0).permutation(30), np.random.default_rng(1).permutation(8)


def both_ways(level, *, raters=8):
    frame = simulated_votes(30, raters, experts=3, performers=10).sample(frac=0.8, random_state=0)
    renamed = frame.assign(
        clip=CLIP[frame["clip"]],
        rater=RATER[frame["rater"]],
        performer=9 - frame["performer"],
        label=frame["label"] * 3 % 7 if level == "nominal" else 12 - 2 * frame["label"],
    )
    return [select_votes(rows, level=level) for rows in (frame, renamed[::-1])]


@pytest.fixture(scope="module")
def coefficients():
    designs = [("nominal", 8), ("ordinal", 8), ("interval", 8), ("nominal", 2), ("ordinal", 2)]
    return [[all_coefficients(v) for v in both_ways(level, raters=n)] for level, n in designs]


@pytest.mark.parametrize("name", COEFFICIENTS)
def test_every_coefficient(coefficients, name):
    defined = [(one[name], other[name]) for one, other in coefficients if one[name].low is not None]
    assert defined
    for one, other in defined:
        assert vars(one) == pytest.approx(vars(other), abs=1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_every_consensus(method):
    one, other = (consensus(votes, method=method).table for votes in both_ways("ordinal"))
    other = other.iloc[CLIP]
    assert np.allclose(
        12 - 2 * one["label"].astype(float), other["label"].astype(float), equal_nan=True
    )
    assert np.allclose(one["probability"], other["probability"], atol=1e-6, equal_nan=True)


@pytest.mark.parametrize("level", ["nominal", "ordinal"])
def test_raters_and_panels(level):
    sides = both_ways(level)
    one, other = (rater_report(votes).raters.filter(like="agreement") for votes in sides)
    assert np.allclose(one, other.iloc[RATER])
    assert np.allclose(*(panel_curve(votes).curve for votes in sides))


@settings(max_examples=40)
@pytest.mark.filterwarnings("error")
@given(
    st.lists(
        st.tuples(st.integers(0, 5), st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=25
    ),
    st.sampled_from(["nominal", "ordinal", "ratio"]),
    st.sampled_from(["first", "all"]),
    st.integers(1, 6),
)
def test_any_few_votes_give_numbers_in_order_or_a_reason(rows, level, duplicates, performers):
    frame = pd.DataFrame(rows, columns=["clip", "rater", "label"])
    frame["group"] = np.where(frame["rater"] < 2, "expert", "volunteer")
    frame["performer"] = frame["clip"] % performers
    votes = select_votes(frame, level=level, duplicates=duplicates)
    results = [agreement(votes), rater_report(votes), consensus(votes, method="weighted")]
    for estimate in results[0].coefficients.values():
        if estimate.low is None:
            assert estimate.reason
        else:
            assert estimate.low <= estimate.value <= estimate.high <= 1
    for compare in (panel_curve, lambda v: contingency(v, rows="expert", columns="volunteer")):
        try:
            results.append(compare(votes))
        except EarpanelError:
            assert duplicates == "all" or frame.groupby("clip")["group"].nunique().max() == 1
    for result in results:
        json.dumps(result.summary(), allow_nan=False)
        assert result.tables()
        assert not {"nan", "None"} & set(" ".join(result.sentences).replace(".", " ").split())
