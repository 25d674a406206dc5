import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from analysis.errors import EarpanelError
from analysis.files import reading
from analysis.files.clips import clip_names, match_clips, read_clip_table
from analysis.files.numbers import parse_number, parse_numbers, to_numbers
from analysis.files.reading import read_table

CLEAN = "clip,rater,label\n007,Muñoz,NA\n008,Zoë,None\n"
ROWS = [["007", "Muñoz", "NA"], ["008", "Zoë", "None"]]
EXPECT = ("clip", "rater", "label")


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\r\n\r\n"),
        CLEAN.replace("ñ", "n\u0303"),
        CLEAN.replace("clip,rater", "Clip ,RATER"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Votes, spring, 2024\nBy: A, B, C\n\n" + CLEAN.replace(",", ";"),
        "Title,,\n,,\n" + CLEAN + " \n,,\n",
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(saved, content):
    table = read_table(saved(content), expect=EXPECT)
    assert list(table.columns) == list(EXPECT)
    assert table.to_numpy().tolist() == ROWS


def test_the_index_holds_the_lines_of_the_file(saved):
    table = read_table(saved('Title\n\na,b\n1,"two\nlines"\n\n3,4\n'))
    assert table.index.tolist() == [4, 7]
    assert list(table.columns) == ["a", "b"]


@pytest.mark.parametrize(
    "text", ["0.5 220.25\n1   0\n", "0,5;220,25\n1;0", "0,5\t220,25\n1,0\t0,0"]
)
def test_a_contour_needs_no_header(saved, text):
    table = read_table(saved(text), header=False)
    assert to_numbers(table, 0).tolist() == [0.5, 1]
    assert to_numbers(table, 1).tolist() == [220.25, 0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("clip,rater,label\n", "no rows under the header"),
        ("clip,rater,label\na,r,2\nb,r,2,5\n", "line 3: the row has more cells"),
        ('clip,rater,label\na,"r,2\nb,"s",3\n', "line 2: a quotation mark"),
        ("clip,label,Label\na,1,2\n", "line 1: more than one column is called “label”"),
        (b"RIFF\x01\x02\x00\x00WAVE", "not a table"),
        (b"PK\x03\x04broken", "cannot be opened"),
    ],
)
def test_a_faulty_table_is_refused_with_place_and_cause(saved, content, message):
    with pytest.raises(EarpanelError, match=f"^mine.csv.*{message}"):
        read_table(saved(content), expect=EXPECT, name="mine.csv")


def test_a_table_past_the_limits_is_refused(saved, monkeypatch):
    monkeypatch.setattr(reading, "MAX_CELLS", 5)
    with pytest.raises(EarpanelError, match="at most 5 cells"):
        read_table(saved(CLEAN))
    monkeypatch.setattr(reading, "MAX_LINES", 1)
    with pytest.raises(EarpanelError, match="at most 1 lines"):
        read_table(saved(CLEAN))
    monkeypatch.setattr(reading, "MAX_BYTES", 10)
    with pytest.raises(EarpanelError, match="MB"):
        read_table(saved(CLEAN))


def test_a_cell_past_the_limit_is_refused_with_its_line(saved):
    assert len(read_table(saved("clip,label\na," + "1" * 131_072))["label"].iloc[0]) == 131_072
    with pytest.raises(EarpanelError, match=r"line 2: .* more than 131,072 characters"):
        read_table(saved("clip,label\na," + "1" * 131_073))


@given(st.lists(st.text("0123456789.,eE+-", max_size=6) | st.sampled_from(["1e999", "nan", "1_0"])))
def test_numbers_parse_alike_in_bulk_and_one_by_one(texts):
    for part in (texts, *([text] for text in texts)):
        singly = np.array([parse_number(text) for text in part], dtype=float)
        assert np.array_equal(parse_numbers(part), singly, equal_nan=True)


def workbook(path, sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, (corner, rows) in sheets.items():
            sheet = book.add_worksheet(name)
            for offset, row in enumerate(rows):
                sheet.write_row(corner[0] + offset, corner[1], row)
    return path


def test_a_workbook_is_read_from_the_sheet_with_the_expected_columns(tmp_path):
    sheets = {"Notes": ((0, 0), [["Hello"]]), "Votes": ((2, 1), [EXPECT, ["007", 12, 2.5]])}
    table = read_table(workbook(tmp_path / "a.xlsx", sheets), expect=EXPECT)
    assert table.to_dict("index") == {4: {"clip": "007", "rater": "12", "label": "2.5"}}


def test_votes_on_a_second_sheet_are_not_passed_over(tmp_path):
    sheets = dict.fromkeys(["Experts", "Crowd"], ((0, 0), [EXPECT, *ROWS]))
    with pytest.raises(EarpanelError, match="“Experts”, “Crowd”"):
        read_table(workbook(tmp_path / "a.xlsx", sheets), expect=EXPECT)


def test_a_stray_cell_in_the_far_corner_is_refused_before_it_fills_the_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "clip")
        sheet.write("AZ1000000", "x")
    with pytest.raises(EarpanelError, match="AZ1000000"):
        read_table(tmp_path / "a.xlsx")


def test_numbers_take_either_decimal_mark_and_missing_cells(saved):
    table = read_table(saved("a;x\n1;2,5\n2;1e-3\n3;\n4;NA\n5;−４\n6;1,234\n"))
    np.testing.assert_array_equal(to_numbers(table, "x"), [2.5, 0.001, np.nan, np.nan, -4, 1.234])


@pytest.mark.parametrize(
    ("cell", "cause"), [("inf", "is not a number"), ("1_0", "is not"), ("1,234", "1234 or 1.234")]
)
def test_a_doubtful_number_is_refused(saved, cell, cause):
    with pytest.raises(EarpanelError, match=f"line 3, column “x”: “{cell}”.*{cause}"):
        to_numbers(read_table(saved(f'a,x\n1,2\n2,"{cell}"\n')), "x")


def test_clips_match_with_or_without_an_extension():
    written = ["a.WAV", "audio/b.mp3", "Take", "v1.2", "7", "x"]
    assert match_clips(written, ["a", "b", "take", "v1", "v1.2", "007", "x.wav", "x.mp3"]) == {
        "a.WAV": "a",
        "audio/b.mp3": "b",
        "Take": "take",
        "v1.2": "v1.2",
    }


def test_different_files_never_become_one_clip():
    names = clip_names(["a.wav", "a", "x/b.wav", "y/b.wav"])
    assert names == {"a.wav": "a", "a": "a", "x/b.wav": "x/b.wav", "y/b.wav": "y/b.wav"}


def test_a_clip_table_has_one_row_a_clip(saved):
    table = read_clip_table(saved("Performer,File\nAnn,a.wav\nAnn,a.wav\nBo,b\n"))
    expected = pd.DataFrame({"clip": ["a", "b"], "performer": ["Ann", "Bo"]})
    pd.testing.assert_frame_equal(table.reset_index(drop=True), expected, check_column_type=False)
    with pytest.raises(EarpanelError, match="line 3: clip “a” is described differently on line 2"):
        read_clip_table(saved("clip,performer\na.wav,Ann\na,Bo\n"))
