"""The intervals hold the truth about as often as they say. The benchmark has many more draws."""

import pytest

from benchmarks.intervals import Design, coverage


@pytest.mark.parametrize(
    "design",
    [Design("choice", 40, 5, 5), Design("scale", 60, 20, 4, performers=12)],
    ids=["clips", "performers"],
)
def test_intervals_hold_the_truth(design):
    held = coverage(design, studies=100)
    assert held.min() >= 0.88
    assert held.mean() <= 0.99


def test_intervals_hold_the_truth_when_a_label_is_rare():
    assert coverage(Design("choice", 40, 2, 2, noise=1, pass_mark=-2), studies=60).min() >= 0.9
