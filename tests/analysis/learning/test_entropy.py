import re
import subprocess

import numpy as np
import pandas as pd
import pytest

from analysis.files.writing import write_table
from analysis.learning.entropy import information_gain, mdl_cuts


def test_cuts_fall_midway_where_the_class_changes():
    x = np.arange(60.0)[:, None]
    classes = np.repeat([0, 1, 0], 20)
    assert mdl_cuts(x, classes).tolist() == [[19.5, 39.5]]
    assert information_gain(x, classes) == pytest.approx(np.log2(3) - 2 / 3)


def test_useless_descriptors_gain_exactly_nothing():
    x = np.column_stack([np.arange(60.0), np.ones(60), np.full(60, np.nan)])
    assert information_gain(x, np.arange(60) % 2).tolist() == [0, 0, 0]


@pytest.mark.parametrize("classes", [2, 4])
def test_information_gain_is_wekas(program, tmp_path, classes):
    random = np.random.default_rng(classes)
    labels = random.integers(classes, size=176)
    x = random.normal(size=(176, 60)) + labels[:, None] * np.linspace(0, 2, 60)
    x[:, ::3] = x[:, ::3].round()
    x[:, ::4][random.random((176, 15)) < 0.2] = np.nan
    frame = pd.DataFrame(x).add_prefix("d").assign(label=[f"c{label}" for label in labels])
    write_table(frame, tmp_path / "table.arff")
    ranker = "weka.attributeSelection.InfoGainAttributeEval"
    command = [program("weka"), "-c", ranker, "--", "-i", tmp_path / "table.arff"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    weka = {int(n): float(gain) for gain, n in re.findall(r"(?m)^ *([\d.]+) +\d+ d(\d+)$", printed)}
    ours = information_gain(x, labels)
    assert 5 < np.count_nonzero(ours) < 60
    assert ours == pytest.approx([weka[column] for column in range(60)], abs=6e-5)
