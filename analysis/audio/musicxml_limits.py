"""How large a MusicXML part would grow, worked out before any repeat is written out."""

import re
from xml.etree.ElementTree import Element

from analysis.audio.score import check_length
from analysis.errors import EarpanelError

MAX_REPEATS = 16
_LARGEST = {"beats": 128, "beat-type": 1024, "staves": 16, "staff": 16, "octave-change": 8}


def check_size(root: Element, name: str) -> None:
    """Of a score that has been cut down to one part."""
    for tag, largest in _LARGEST.items():
        if any(sum(_numbers(element.text)) > largest for element in root.iter(tag)):
            raise EarpanelError(f"{name}: <{tag}> may be at most {largest}.")
    times = [repeat.get("times") for repeat in root.iter("repeat")]
    passes = [ending.get("number") for ending in root.iter("ending")]
    if any(number > MAX_REPEATS for text in times + passes for number in _numbers(text)):
        raise EarpanelError(f"{name}: a passage may be repeated at most {MAX_REPEATS} times.")
    check_length(_written_out(root.findall("part/measure"), name), name)


def _written_out(measures: list[Element], name: str) -> int:
    """Notes and rests. A repeat without a start goes back to the beginning."""
    open_passages = [0]
    for measure in measures:
        repeats = {repeat.get("direction"): repeat for repeat in measure.iter("repeat")}
        if "forward" in repeats:
            open_passages.append(0)
        open_passages[-1] += max(1, len(measure.findall("note")))
        if "backward" in repeats:
            passage = open_passages.pop() * max(_numbers(repeats["backward"].get("times")) or [2])
            open_passages[-1:] = [sum(open_passages[-1:]) + passage]
            check_length(passage, name)
    return sum(open_passages)


def _numbers(text: str | None) -> list[int]:
    return [int(digits[:9]) for digits in re.findall(r"[1-9][0-9]*", text or "")]
