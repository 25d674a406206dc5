import csv
import io
import json
import subprocess
from itertools import count, islice

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from analysis.errors import EarpanelError
from analysis.estimate import Estimate
from analysis.files.cells import exact_text
from analysis.files.delimited import csv_chunks
from analysis.files.formulas import escape_formula
from analysis.files.plain import json_text
from analysis.files.reading import read_table
from analysis.files.rows import tidy
from analysis.files.writing import table_bytes, write_table

AWKWARD = ["=1+1", "'=1", "-2+3", "@a", "-3", "007", "NA", 'a,"b"', "a;b", "a\nb", "a\rb", "音"]
AWKWARD += ["<r>x</r>", "{=A1}", "http://example.org", "_x0041_", "it's", "?", "50%"]
TEXTS = st.text(st.characters(exclude_categories=["C"]), min_size=1).map(tidy).filter(bool)


@pytest.mark.parametrize("extension", ["csv", "tsv", "xlsx"])
@given(texts=st.lists(TEXTS, min_size=1, max_size=5))
@example(texts=AWKWARD)
def test_exports_read_back_unchanged(tmp_path_factory, extension, texts):
    path = tmp_path_factory.getbasetemp() / f"table.{extension}"
    frame = pd.DataFrame({"clip": texts, "=label": texts[::-1]})
    write_table(frame, path, help={"clip": "The recording"})
    assert read_table(path, expect=["clip"]).to_dict("list") == frame.to_dict("list")


def test_csv_defuses_formulas_and_leaves_numbers_alone():
    frame = pd.DataFrame({"a": ["=cmd|x", "-3", " +A1"], "b": [-0.5, np.nan, 2], "c": [True] * 3})
    lines = table_bytes(frame, "csv").decode().splitlines()
    assert lines == ["a,b,c", "'=cmd|x,-0.5,true", "-3,,true", "' +A1,2.0,true"]


def test_csv_streams_rows_without_reading_them_all():
    blocks = ([[n, None], ["é", ""]] for n in count())
    chunks = list(islice(csv_chunks(["n", "name"], blocks), 2))
    assert chunks == ["\ufeffn,name\r\n0,é\r\n,\r\n".encode(), "1,é\r\n,\r\n".encode()]


@given(
    rows=st.lists(
        st.tuples(
            st.text(" '=-@,\"\r\n\t1a"),
            st.none() | st.floats().map(lambda x: x + 0.0),
            st.none() | st.integers(),
        )
    ),
    width=st.integers(1, 3),
    separator=st.sampled_from(",\t"),
)
def test_csv_is_what_the_standard_library_would_write(rows, width, separator):
    names, rows, expected = ["a", "b", "c"][:width], [row[:width] for row in rows], io.StringIO()
    cells = [[escape_formula(exact_text(value)) for value in row] for row in rows]
    csv.writer(expected, delimiter=separator).writerows([names, *cells])
    chunks = csv_chunks(names, [list(zip(*rows, strict=True))] if rows else [], separator=separator)
    assert b"".join(chunks).decode() == expected.getvalue()


def test_latex_escapes_text_and_rounds_numbers():
    text = table_bytes(pd.DataFrame({"a_b": [r"[\input{x}] 5% & $"], "n": [1 / 3]}), "tex").decode()
    assert r"\begin{tabular}{lr}" in text
    assert r"a\_b & n \\" in text
    assert r"{[}\textbackslash{}input\{x\}] 5\% \& \$ & 0.333 \\" in text


def test_weka_reads_our_arff(tmp_path, program):
    frame = pd.DataFrame({"it's": [np.nan, *range(len(AWKWARD) - 1)], "label": AWKWARD})
    write_table(frame, tmp_path / "a.arff", help={"label": "two\nlines"})
    jar = ["-Dfile.encoding=UTF-8", "-cp", "/usr/share/java/weka.jar", "weka.core.Instances"]
    program("weka")
    summary = subprocess.check_output([program("java"), *jar, tmp_path / "a.arff"], text=True)
    assert f"Num Instances:  {len(AWKWARD)}" in summary
    assert summary.split()[-1] == str(len(AWKWARD))  # distinct labels


def test_results_become_plain_json():
    result = {np.int64(1): Estimate(np.float32(0.5), np.nan), "t": pd.DataFrame({"a": [np.inf]})}
    assert json.loads(json_text(result | {"v": np.eye(1, dtype=bool)})) == {
        "1": {"value": 0.5, "low": None, "high": None, "reason": None},
        "t": [{"a": None}],
        "v": [[True]],
    }


def test_an_unknown_format_is_refused_before_the_file_is_touched(tmp_path):
    with pytest.raises(EarpanelError, match="csv, tsv, xlsx"):
        write_table(pd.DataFrame({"a": [1]}), tmp_path / "a.doc")
    assert not (tmp_path / "a.doc").exists()
