"""Contours as other programs save them: a row a frame, with seconds and then Hz."""

import re
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.audio.contour import STEP, Contour, Floats
from analysis.audio.decoding import MAX_SECONDS
from analysis.errors import EarpanelError
from analysis.files.numbers import parse_number, to_numbers
from analysis.files.reading import place, read_table

MAX_BYTES = 100 * 2**20

_TOO_LATE = f"times must be in seconds, and a contour may last at most {MAX_SECONDS:,} s"
_FINEST_STEP = 0.001
_COARSEST_STEP = 0.5
_AUDIBLE_HZ = (8, 20_000)
_OTHER_UNITS = r"(?<![a-z])(?:midi|semitones?|cents?)(?![a-z])"
_UNVOICED_WORDS = ["--undefined--", "undefined", "unvoiced"]
_FRAME_ROW = re.compile(rb'(\d+[,;\t])?[\s,;"]*-?(\d*\.\d+([eE][+-]?\d+)?"?[\s,;|]|\d*,\d+["\s;|])')


def read_contour(path: Path, *, name: str | None = None) -> Contour:
    """Reads the output of MELODIA, Tony, Sonic Visualiser, Praat, CREPE or `earpanel pitch`.

    A header and further columns are optional. Zero, a negative or empty pitch, and missing rows
    all mean unvoiced.
    """
    name = name or path.name
    _check_size(path, name)
    table = _frames(read_table(path, header=False, name=name))
    time_column, hz_column = table.columns
    table[hz_column] = table[hz_column].mask(table[hz_column].isin(_UNVOICED_WORDS), "")
    times, hz = to_numbers(table, time_column), to_numbers(table, hz_column)
    faults = {
        "the row has no time": np.isnan(times),
        _TOO_LATE: np.abs(times) > MAX_SECONDS,
        "the time is not later than the one before. A contour has one pitch at a time, with "
        "seconds in its first column": np.diff(times, prepend=-np.inf) <= 0,
        "the second column must be a pitch in Hz": (hz > _AUDIBLE_HZ[1])
        | ((hz > 0) & (hz < _AUDIBLE_HZ[0])),
    }
    for cause, is_faulty in faults.items():
        if is_faulty.any():
            raise EarpanelError(f"{place(table, table.index[is_faulty.argmax()])}: {cause}.")
    step = _step(times)
    if step > _COARSEST_STEP:
        raise EarpanelError(
            f"{place(table)}: its rows are {step:g} s apart. A contour has times in seconds, "
            f"at most {_COARSEST_STEP} s apart."
        )
    return _on_grid(times, np.where(hz > 0, hz, 0), step)


def looks_like_contour(path: Path) -> bool:
    """Tells a contour, even a faulty one, from a clip table or a list of votes beside it."""
    if path.suffix.lower() == ".xlsx":
        try:
            return len(read_contour(path).hz) > 1
        except EarpanelError:
            return False
    with path.open("rb") as file:
        lines = [line for line in file.read(4096).replace(b"\0", b"").splitlines() if line.strip()]
    return 2 * sum(bool(_FRAME_ROW.match(line)) for line in lines) >= len(lines)


def contour_bytes(contour: Contour) -> bytes:
    """For a cache: unlike `contour_csv`, exact and with the loudness that finding notes uses."""
    frames = [contour.hz] if contour.loudness is None else [contour.hz, contour.loudness]
    content = BytesIO()
    np.savez_compressed(content, frames=frames, step=contour.step)
    return content.getvalue()


def contour_from_bytes(content: bytes) -> Contour:
    with np.load(BytesIO(content)) as stored:
        hz, *loudness = stored["frames"]
        return Contour(hz, float(stored["step"]), *loudness)


def contour_csv(contour: Contour) -> bytes:
    """The columns `time` and `hz`, as `read_contour` reads them back."""
    frames = zip(contour.times.round(6).tolist(), contour.hz.round(3).tolist(), strict=True)
    return "".join(["time,hz\n", *(f"{time},{hz}\n" for time, hz in frames)]).encode()


def _check_size(path: Path, name: str) -> None:
    """Spares reading millions of rows, where the file's size or its last row already tells."""
    size = path.stat().st_size if path.is_file() else 0
    if size > MAX_BYTES:
        raise EarpanelError(f"{name}: a contour may be at most {MAX_BYTES // 2**20} MB.")
    if size > 2**20:
        with path.open("rb") as file:
            file.seek(size - 200)
            last = re.search(rb"\n(\d+\.\d+)[,;\t ][^\n]*\s*\Z", file.read())
        if last and float(last[1]) > MAX_SECONDS:
            raise EarpanelError(f"{name}: it ends at {float(last[1]):g}, but {_TOO_LATE}.")


def _frames(table: pd.DataFrame) -> pd.DataFrame:
    """The two columns of time and pitch, without the lines of text above them."""
    head = table.head(30)
    is_number = head.map(lambda cell: parse_number(cell) is not None)
    # Sonic Annotator puts the recording's name in a column of its own, before the time.
    numeric = [column for column in head if is_number[column].mean() >= is_number.mean().max() / 2]
    if not is_number.any(axis=None) or numeric[0] == table.columns[-1]:
        raise EarpanelError(
            f"{place(table)}: this is not a contour, which has two columns of numbers: "
            "seconds, then Hz."
        )
    first = int(is_number[numeric[0]].argmax())
    columns = [numeric[0], numeric[0] + 1]
    while first and _is_frame(*head[columns].iloc[first - 1]):
        first -= 1
    if first:
        header = head.iloc[first - 1]
        columns = _named_columns(header.str.casefold()) or columns
        if re.search(_OTHER_UNITS, header[columns[1]].casefold()):
            raise EarpanelError(
                f"{place(table, header.name)}: a contour's pitch must be in Hz, and its column is "
                f"headed “{header[columns[1]]}”."
            )
    return table.iloc[first:][columns]


def _is_frame(time: str, pitch: str) -> bool:
    """A row that has a pitch is no header, whatever stands in place of its time."""
    hz = parse_number(pitch)
    return hz is not None and hz <= _AUDIBLE_HZ[1] and not time.startswith("#")


def _named_columns(header: pd.Series) -> list[int] | None:
    times = header.index[header.str.contains("time|^sec")]
    in_hz = header.str.contains("hz|freq|f0|pitch") & ~header.str.contains(_OTHER_UNITS)
    pitches = header.index[in_hz]
    is_named = len(times) and len(pitches) and times[0] != pitches[0]
    return [times[0], pitches[0]] if is_named else None


def _step(times: Floats) -> float:
    """The mean of the usual gaps, since rounded times make single gaps differ."""
    gaps = np.diff(times)
    if not len(gaps):
        return STEP
    step = float(gaps[gaps < 1.6 * np.median(gaps)].mean())
    return max(round(step, 9), _FINEST_STEP)


def _on_grid(times: Floats, hz: Floats, step: float) -> Contour:
    # Frames that lie halfway between two grid points must all fall to the same side.
    grid = (np.arange(max(0, int(times[-1] / step + 0.51) + 1)) - 0.01) * step
    nearest = np.searchsorted((times[:-1] + times[1:]) / 2, grid)
    is_near = np.abs(times[nearest] - grid) < 0.75 * step
    return Contour(np.where(is_near, hz[nearest], 0), step)
