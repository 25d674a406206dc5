"""Scores from MusicXML, plain or compressed. Grace and cue notes are left out."""

import warnings
import zipfile
import zlib
from io import BytesIO
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from analysis.audio.score import MAX_BYTES, Score, Written, check_length, choose_part
from analysis.errors import EarpanelError

_MAX_REPEATS = 16


def read_musicxml(content: bytes, part: str | int | None, name: str) -> Score:
    root = _root(content, name)
    _keep_one_part(root, part, name)
    _check_size(root, name)
    for note in root.iter("note"):
        if note.find("cue") is not None and (pitch := note.find("pitch")) is not None:
            pitch.clear()
            pitch.tag = "rest"
    try:
        with warnings.catch_warnings(action="ignore"):
            notes = [note for staff in _staves(root) for note in _tied(staff)]
    except Exception as error:  # music21 lets a score's faults surface as any exception
        raise EarpanelError(f"{name}: this MusicXML cannot be followed ({error}).") from error
    return Score.from_notes(notes, name=name)


def _root(content: bytes, name: str) -> Element:
    try:
        root = ElementTree.fromstring(_unzipped(content, name) if content[:2] == b"PK" else content)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise EarpanelError(
            f"{name}: this is not a MIDI or MusicXML score, or it is damaged ({error})."
        ) from error
    if root.tag != "score-partwise":
        raise EarpanelError(
            f"{name}: this XML is not a part-wise MusicXML score. Export it as MusicXML from your "
            "notation program."
        )
    return root


def _unzipped(content: bytes, name: str) -> bytes:
    def member(archive: zipfile.ZipFile, path: str) -> bytes:
        with archive.open(path) as file:
            unpacked = file.read(MAX_BYTES + 1)
        if len(unpacked) > MAX_BYTES:
            raise EarpanelError(f"{name}: a score may unpack to at most {MAX_BYTES // 2**20} MB.")
        return unpacked

    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            index = ElementTree.fromstring(member(archive, "META-INF/container.xml"))
            return member(archive, index.findall(".//{*}rootfile")[0].attrib["full-path"])
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, RuntimeError) as error:
        raise EarpanelError(f"{name}: this is not compressed MusicXML, or is damaged.") from error


def _keep_one_part(root: Element, part: str | int | None, name: str) -> None:
    """Done before music21 reads the score, which takes it a second for every thousand notes."""
    titles = {
        entry.get("id"): " ".join(entry.findtext("part-name", "").split())
        for entry in root.iter("score-part")
    }
    parts = [each for each in root.findall("part") if each.find("measure/note/pitch") is not None]
    chosen = parts[choose_part([titles.get(each.get("id"), "") for each in parts], part, name)]
    root[:] = [child for child in root if child.tag != "part" or child is chosen]
    for listing in root.findall("part-list"):
        listing[:] = [entry for entry in listing if entry.get("id") == chosen.get("id")] or [
            *listing.findall("score-part")[:1]
        ]


def _check_size(root: Element, name: str) -> None:
    times = [repeat.get("times", "2") for repeat in root.iter("repeat")]
    most = max((int(text[:9]) for text in times if text.isdecimal()), default=1)
    if most > _MAX_REPEATS:
        raise EarpanelError(f"{name}: a passage may be repeated at most {_MAX_REPEATS} times.")
    check_length(
        most * max(len(root.findall(f"part/{tag}")) for tag in ("measure", "*/note")), name
    )


def _staves(root: Element) -> list[Any]:
    from music21.musicxml.xmlToM21 import MusicXMLImporter
    from music21.repeat import Expander

    importer = MusicXMLImporter()
    importer.xmlRootToScore(root, importer.stream)
    staves = []
    for staff in importer.stream.parts:
        staff.toSoundingPitch(inPlace=True)
        is_expandable = Expander(staff).isExpandable()
        if is_expandable is False:
            raise ValueError("its repeat signs do not pair up")
        staves.append(staff.expandRepeats() if is_expandable else staff)
    return staves


def _tied(staff: Any) -> list[Written]:
    notes: list[Written] = []
    open_ties: dict[float, int] = {}
    for event in staff.flatten().getElementsByClass(["Note", "Chord"]):
        onset, length = float(event.offset), float(event.quarterLength)
        for note in (event.notes if event.isChord else [event]) if length else []:
            midi = note.pitch.ps
            index = open_ties.pop(midi, None)
            if index is not None and abs(sum(notes[index][:2]) - onset) < 1e-3:
                notes[index] = (notes[index][0], notes[index][1] + length, midi)
            else:
                index = len(notes)
                notes.append((onset, length, midi))
            if note.tie and note.tie.type in ("start", "continue"):
                open_ties[midi] = index
    return notes
