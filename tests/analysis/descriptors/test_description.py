import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.audio.contour import Contour, to_hz
from analysis.audio.take import Take
from analysis.descriptors.catalogue import catalogue, column_help
from analysis.descriptors.description import describe_take
from analysis.descriptors.drawing import take_drawing
from analysis.errors import EarpanelError
from analysis.plots.style import render
from analysis.plots.tuning import histogram_figure, outline_figure
from tests.analysis.audio.made import TUNE, contour_of, noise, score_of, sung, tone


def test_audio_with_a_score_gets_the_whole_catalogue():
    found = describe_take(Take(sung(TUNE, 0.3), score=score_of(TUNE)))
    assert list(found.values) == [entry.name for entry in catalogue()]
    assert set(found.missing) <= {"vibrato_rate", "vibrato_extent"}
    assert len(column_help(["clip", *found.values])) == len(found.values)
    assert [entry.name for entry in catalogue(["performance"])] == [f"N{n}" for n in range(1, 25)]
    assert [entry.name for entry in catalogue(["score"])] == [f"S{n}" for n in range(1, 23)]


def test_what_does_not_apply_is_left_out_unless_asked_for():
    take = Take(contour_of(TUNE))
    assert not {"S1", "N11", "harmonicity", "score_drift"} & set(describe_take(take).values)
    asked = describe_take(take, sets=["score", "timbre"])
    assert set(asked.values.values()) == {None}
    assert set(asked.missing.values()) == {"it has no score", "it is a contour, without audio"}
    with pytest.raises(EarpanelError, match="choose from tuning"):
        describe_take(take, sets=["mood"])


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (tone(220, harmonics=[0]), "it is silent"),
        (noise(), "less than 0.2 s of it has a pitch"),
        (tone(220, 0.1), "it lasts less than 0.2 s"),
        (tone(220, 0.0001), "it lasts less than 0.2 s"),
    ],
)
def test_nothing_to_measure_gives_missing_values_and_the_reason(source, reason):
    found = describe_take(Take(source, score=score_of(TUNE)))
    assert (set(found.values.values()), set(found.missing.values())) == ({None}, {reason})


stretches = st.tuples(
    st.floats(30, 95), st.sampled_from([0, 0, 0.4, -3, 14]), st.integers(1, 70), st.integers(0, 9)
)


@settings(max_examples=80)
@given(st.lists(stretches, min_size=1, max_size=25), st.lists(st.integers(40, 80), min_size=1))
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_contour_and_any_score_give_finite_numbers_or_reasons(parts, written):
    hz = [
        np.append(to_hz(np.linspace(midi, midi + slide, length)), np.zeros(gap))
        for midi, slide, length, gap in parts
    ]
    take = Take(Contour(np.concatenate(hz)), score=score_of(written))
    found = describe_take(take)
    for name, value in found.values.items():
        assert found.missing[name] if value is None else math.isfinite(value)
    json.dumps(take_drawing(take), allow_nan=False)


def test_a_drawing_has_the_score_in_the_singers_key():
    pitches = np.delete(TUNE, 3) - 13.8 - 0.4 * (np.arange(11) == 6)
    take = Take(contour_of(pitches, gap=0.1), score=score_of(TUNE))
    drawing = take_drawing(take, most_points=200)
    assert [note["midi"] for note in drawing["score"]] == pytest.approx(np.add(TUNE, -13.8))
    assert [note["index"] for note in drawing["score"] if note["dropped"]] == [3]
    assert (drawing["tuning_cents"], drawing["notes"][6]["error_cents"]) == (20, -40)
    assert drawing["contour"]["step"] == 0.03
    assert drawing["contour"]["midi"][13:18] == [46.2, None, None, None, 48.2]


def test_the_figures_show_the_peaks_and_the_outline():
    contour = contour_of([60.2, 64.2, 67.2])
    histogram, outline = histogram_figure(contour), outline_figure(contour)
    assert sorted(histogram.axes[0].lines[0].get_xdata()) == pytest.approx([60, 64, 67])
    heights = [bar.get_height() for bar in outline.axes[0].patches]
    assert heights == pytest.approx([0] * 4 + [1 / 3] * 3 + [0] * 3)
    assert b"445.1 Hz" in render(histogram, "svg")
    assert "too little pitch" in outline_figure(Contour(np.zeros(9))).axes[0].texts[0].get_text()
