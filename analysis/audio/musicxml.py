"""Scores from MusicXML, plain or compressed. Grace and cue notes are left out."""

import warnings
import zipfile
import zlib
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import Element, SubElement, TreeBuilder
from xml.parsers import expat

from analysis.audio.musicxml_limits import check_size
from analysis.audio.score import MAX_BYTES, Score, Written, choose_part
from analysis.errors import EarpanelError

_LAYOUT = frozenset(
    {"print", "harmony", "figured-bass", "measure-style", "staff-details", "key", "clef"}
    | {"notations", "lyric", "beam", "stem", "credit", "defaults", "identification"}
)


def read_musicxml(content: bytes, part: str | int | None, name: str) -> Score:
    root = _root(content, name)
    _keep_one_part(root, part, name)
    _open_repeats(root)
    check_size(root, name)
    for note in root.iter("note"):
        if note.find("tie") is None:  # some programs only draw their ties
            for tied in note.findall("notations/tied"):
                SubElement(note, "tie", type=tied.get("type", "stop"))
        if note.find("cue") is not None and (pitch := note.find("pitch")) is not None:
            pitch.clear()
            pitch.tag = "rest"
    _drop_layout(root)
    try:
        with warnings.catch_warnings(action="ignore"):
            notes = [note for staff in _staves(root) for note in _tied(staff)]
    except Exception as error:  # music21 lets a score's faults surface as any exception
        raise EarpanelError(f"{name}: this MusicXML cannot be followed ({error}).") from error
    return Score.from_notes(notes, name=name)


def _root(content: bytes, name: str) -> Element:
    try:
        root = _parsed(_unzipped(content, name) if content[:2] == b"PK" else content, name)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise EarpanelError(
            f"{name}: this is not a MIDI or MusicXML score, or it is damaged ({error})."
        ) from error
    if root.tag != "score-partwise":
        raise EarpanelError(
            f"{name}: this XML is not a part-wise MusicXML score. Export it as MusicXML from your "
            "notation program."
        )
    return root


def _parsed(content: bytes, name: str) -> Element:
    """Definitions of a file's own could name other files, or swell it a hundredfold."""

    def refuse(*definition: object) -> None:
        raise EarpanelError(
            f"{name}: a score may not define its own XML entities or attributes. Export it again "
            "from your notation program."
        )

    tree, parser = TreeBuilder(), expat.ParserCreate()
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.CharacterDataHandler = tree.data
    parser.Parse(content, True)
    return tree.close()


def _unzipped(content: bytes, name: str) -> bytes:
    def member(archive: zipfile.ZipFile, path: str) -> bytes:
        with archive.open(path) as file:
            unpacked = file.read(MAX_BYTES + 1)
        if len(unpacked) > MAX_BYTES:
            raise EarpanelError(f"{name}: a score may unpack to at most {MAX_BYTES // 2**20} MB.")
        return unpacked

    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            index = _parsed(member(archive, "META-INF/container.xml"), name)
            return member(archive, index.findall(".//rootfile")[0].attrib["full-path"])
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


def _open_repeats(root: Element) -> None:
    """A repeat without a start goes back to the last one's end, where music21 would not stop."""
    depth, has_repeated, first = 0, False, None
    for measure in root.findall("part/measure"):
        directions = {repeat.get("direction") for repeat in measure.iter("repeat")}
        endings = {ending.get("type") for ending in measure.iter("ending")}
        depth += "forward" in directions
        if first is None and has_repeated:
            first = measure
        if "backward" in directions:
            if not depth and first is not None and first.find("barline/ending") is None:
                barline = SubElement(first, "barline", location="left")
                SubElement(barline, "repeat", direction="forward")
            depth, has_repeated, first = max(0, depth - 1), True, None
        elif endings & {"stop", "discontinue"}:
            first = None


def _drop_layout(root: Element) -> None:
    """What only says how the page looks, and would cost music21 time or could trip it."""
    for parent in list(root.iter()):
        parent[:] = [child for child in parent if child.tag not in _LAYOUT]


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
