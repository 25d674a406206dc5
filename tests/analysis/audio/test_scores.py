import zipfile

import mido
import pytest

from analysis.audio.score import MAX_BYTES
from analysis.audio.take import read_score
from analysis.errors import EarpanelError
from tests.analysis.audio.made import TUNE, contour_of, save_contour, save_midi

START = '<barline location="left"><repeat direction="forward"/></barline>'
AGAIN = '<barline location="right"><repeat direction="backward"/></barline>'
CONTAINER = '<container><rootfiles><rootfile full-path="s.xml"/></rootfiles></container>'


def note(step, quarters=2, more=""):
    pitch = f"<pitch><step>{step}</step><octave>4</octave></pitch>"
    return f"<note>{pitch}<duration>{quarters}</duration>{more}</note>"


def ending(number, content, again=""):
    return (
        f'<barline location="left"><ending number="{number}" type="start"/></barline>{content}'
        f'<barline location="right"><ending number="{number}" type="stop"/>{again}</barline>'
    )


def xml(*measures, attributes="", doctype="", title="Voice", beats=2):
    head = (
        f"<attributes><divisions>1</divisions><time><beats>{beats}</beats>"
        f"<beat-type>4</beat-type></time>{attributes}</attributes>"
    )
    bars = "".join(
        f'<measure number="{number}">{head * (number == 1)}{content}</measure>'
        for number, content in enumerate(measures, 1)
    )
    return (
        f'<?xml version="1.0"?>{doctype}<score-partwise><part-list><score-part id="P">'
        f'<part-name>{title}</part-name></score-part></part-list><part id="P">{bars}</part>'
        "</score-partwise>"
    )


@pytest.fixture
def read(tmp_path):
    def read(text, *, compressed=False):
        file = tmp_path / ("a.mxl" if compressed else "a.musicxml")
        if compressed:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.writestr("META-INF/container.xml", CONTAINER)
                archive.writestr("s.xml", text)
        else:
            file.write_text(text)
        return read_score(file)

    return read


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("tie", ['<tie type="{}"/>', '<notations><tied type="{}"/></notations>'])
def test_a_pickup_is_short_and_tied_notes_are_one(read, compressed, tie):
    bars = note("G", 1), note("C", 2, tie.format("start")), note("C", 1, tie.format("stop"))
    score = read(xml(*bars[:2], bars[2] + note("C", 1)), compressed=compressed)
    assert score.midi.tolist() == [67, 60, 60]
    assert (score.onsets.tolist(), score.lengths.tolist()) == ([0, 1, 4], [1, 3, 1])


BACK = '<repeat direction="backward"/>'
C, D, E, F = map(note, "CDEF")


@pytest.mark.parametrize(
    ("measures", "heard"),
    [
        ([C, START + D + AGAIN, E], "CDDE"),
        ([C + AGAIN, D, E + AGAIN], "CCDEDE"),
        ([START + C, ending(1, D, BACK), ending(2, E), F], "CDCEF"),
        ([START + C, ending(1, D, BACK), ending(2, E), F + AGAIN], "CDCEFF"),
        ([START + C, ending(1, D, BACK), ending(2, E, BACK), ending(3, F)], "CDCECF"),
    ],
)
def test_repeats_are_written_out(read, measures, heard):
    assert "".join("C D EF"[int(midi) - 60] for midi in read(xml(*measures)).midi) == heard


def test_a_transposing_instrument_gives_its_sounding_pitch(read):
    in_b_flat = "<transpose><diatonic>-1</diatonic><chromatic>-2</chromatic></transpose>"
    assert read(xml(C, D, attributes=in_b_flat)).midi.tolist() == [58, 60]


def test_a_part_is_chosen_by_name_or_number_and_never_guessed(tmp_path):
    file = save_midi(tmp_path / "a.mid", Soprano=[72, 74], Bass=[48, 43])
    assert read_score(file, part="bass").midi.tolist() == [48, 43]
    assert read_score(file, part=1).midi.tolist() == [72, 74]
    for part in (None, "Alto", 3):
        with pytest.raises(EarpanelError, match=r"a\.mid: .*1 “Soprano”, 2 “Bass”"):
            read_score(file, part=part)


def test_midi_gives_the_top_line_with_its_bends_and_without_drums(tmp_path):
    messages = [
        mido.Message("pitchwheel", pitch=2048),
        *(mido.Message("note_on", note=key) for key in (60, 67)),
        mido.Message("note_on", note=80, channel=9),
        mido.Message("note_on", note=67, velocity=0, time=960),
    ]
    mido.MidiFile(tracks=[mido.MidiTrack(messages)]).save(tmp_path / "a.mid")
    score = read_score(tmp_path / "a.mid")
    assert (score.midi.tolist(), score.lengths.tolist()) == ([67.5], [2])


def test_a_reference_take_serves_as_a_score(tmp_path):
    score = read_score(save_contour(tmp_path / "teacher.txt", contour_of(TUNE)))
    assert score.midi == pytest.approx(TUNE, abs=0.01)


def test_every_real_score_opens_or_has_only_rests(real_data):
    scores = {}
    for file in real_data.glob("formats/scores/*-*"):
        if file.name[:3] in ("02a", "45a"):
            with pytest.raises(EarpanelError, match="no pitched notes"):
                read_score(file)
        else:
            scores[file.name[:3]] = read_score(file, part=1)
    assert [len(scores[name]) for name in ("33b", "45b", "24a")] == [1, 5, 12]
    assert scores["01d"].midi[0] == 58.5
    assert scores["72a"].midi.tolist() == [60, 62, 64, 65, 67, 69, 71, 72]


@pytest.mark.parametrize("content", [b"", b"MThd\0\0", b"PK\3\4", b"<html/>", b"<score-partwise>"])
def test_a_broken_score_is_named(tmp_path, content):
    (tmp_path / "a.mid").write_bytes(content)
    with pytest.raises(EarpanelError, match=r"a\.mid: "):
        read_score(tmp_path / "a.mid")


@pytest.mark.parametrize("compressed", [False, True])
def test_entities_reach_nothing(read, tmp_path, compressed):
    (secret := tmp_path / "secret.dtd").write_text('<!ENTITY x "D">')
    for entity in (f'x SYSTEM "{secret.as_uri()}"', f'% x SYSTEM "{secret}"', 'x "swollen"'):
        text = xml(C, title="&x;", doctype=f"<!DOCTYPE score-partwise [<!ENTITY {entity}>]>")
        with pytest.raises(EarpanelError, match="may not define its own XML entities"):
            read(text, compressed=compressed)
    outside = f'<!DOCTYPE score-partwise SYSTEM "{secret.as_uri()}">'
    assert read(xml(note("C&x;"), doctype=outside), compressed=compressed).midi.tolist() == [60]


PAST_A_LIMIT = {
    "at most 16 times": xml(C + AGAIN.replace("/>", ' times="1000000"/>')),
    "repeated at most": xml(START + C, ending("1-99999999", D, BACK)),
    "at most 20,000 notes": xml(*[START + C] * 30, *[D + AGAIN] * 30),
    "20,000 notes, with": xml(*[C] * 20_001),
    "<beats> may be": xml(C, beats=10**9),
    "<staves> may be": xml(C, attributes="<staves>1000000</staves>"),
}


@pytest.mark.parametrize("message", PAST_A_LIMIT)
def test_a_score_that_would_swell_is_refused(read, message):
    with pytest.raises(EarpanelError, match=message):
        read(PAST_A_LIMIT[message])


@pytest.mark.parametrize("compressed", [False, True])
def test_a_huge_score_is_refused_even_if_it_packs_small(read, compressed):
    with pytest.raises(EarpanelError, match="at most 20 MB"):
        read(xml(C + " " * MAX_BYTES), compressed=compressed)


def test_a_huge_midi_file_is_refused(tmp_path):
    (tmp_path / "a.mid").write_bytes(b"MThd" + bytes(3 * 2**20))
    with pytest.raises(EarpanelError, match="at most 2 MB"):
        read_score(tmp_path / "a.mid")
