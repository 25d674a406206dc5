"""The kinds of question: the settings each may have, its answers, and how they are measured.

An answer arrives as JSON and is stored as text, its label. A question that compares clips gives
one label to each clip of the trial.
"""

import json
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from analysis.errors import EarpanelError
from analysis.trials.kinds import labels_for

MAX_CLIPS_IN_A_TRIAL = 26
if TYPE_CHECKING:
    from annotate.studies.models import Question

MAX_ANSWER_TEXT = 5000
MAX_PASSAGES = 100
MUSHRA_TOP = 100
# Of a scale's or slider's range: how far off an answer may be and still match a known one.
TOLERANCE = 0.25


class Kind:
    title = ""
    level = ""
    """The level of measurement that agreement is computed at; "" if it cannot be."""
    has_options = False
    has_right_answers = False
    compares = False

    def problem_with(self, settings: Mapping[str, Any]) -> str | None:
        if not self.has_options and settings["options"]:
            return "This kind of question has no options."
        if self.has_options and len(settings["options"]) < 2:
            return 'Give two options or more, such as ["good", "bad"].'
        return None

    def labels(self, question: "Question", answer: Any, clips: int) -> list[str]:
        """Raises if it is no answer to the question in a trial of that many clips."""
        return [self.label(question, answer)]

    def label(self, question: "Question", answer: Any) -> str:
        raise NotImplementedError

    def matches(self, question: "Question", label: str, known: str) -> bool:
        return label == known

    def span(self, question: "Question") -> tuple[float, float] | None:
        """The lowest and highest answer, where answers are numbers."""
        return None


class Choice(Kind):
    title = "one of several options"
    level = "nominal"
    has_options = has_right_answers = True

    def label(self, question: "Question", answer: Any) -> str:
        label = f"{answer:g}" if _is_number(answer) else answer
        if label not in question.options:
            raise _refusal(question, answer, f"Its options are: {', '.join(question.options)}.")
        return label


class Several(Choice):
    title = "any number of the options"

    def label(self, question: "Question", answer: Any) -> str:
        if not isinstance(answer, list) or (question.required and not answer):
            raise _refusal(question, answer, "Give a list of its options.")
        ticked = {Choice.label(self, question, each) for each in answer}
        return json.dumps([each for each in question.options if each in ticked], ensure_ascii=False)


class Scale(Choice):
    title = "a numbered scale"
    level = "ordinal"

    def problem_with(self, settings: Mapping[str, Any]) -> str | None:
        return super().problem_with(settings) or problem_with_points(settings["options"])

    def matches(self, question: "Question", label: str, known: str) -> bool:
        return _near(label, known, self.span(question))

    def span(self, question: "Question") -> tuple[float, float]:
        return float(question.options[0]), float(question.options[-1])


class Slider(Kind):
    title = "a slider"
    level = "interval"
    has_right_answers = True

    def label(self, question: "Question", answer: Any) -> str:
        low, high = self.span(question)
        try:
            number = float(answer) if _is_number(answer) or isinstance(answer, str) else math.nan
        except ValueError:
            number = math.nan
        if not low <= number <= high:
            raise _refusal(question, answer, f"Give a number from {low:g} to {high:g}.")
        return f"{number:.12g}"

    def matches(self, question: "Question", label: str, known: str) -> bool:
        return _near(label, known, self.span(question))

    def span(self, question: "Question") -> tuple[float, float]:
        assert question.low is not None
        assert question.high is not None
        return question.low, question.high


class Text(Kind):
    title = "free text"

    def label(self, question: "Question", answer: Any) -> str:
        if not isinstance(answer, str) or not 0 < len(answer.strip()) <= MAX_ANSWER_TEXT:
            raise _refusal(question, answer, f"Give text of up to {MAX_ANSWER_TEXT} characters.")
        return storable(answer.strip())


class Passage(Kind):
    title = "passages marked on the waveform"

    def label(self, question: "Question", answer: Any) -> str:
        if not (
            isinstance(answer, list)
            and question.required <= len(answer) <= MAX_PASSAGES
            and all(isinstance(each, list) and len(each) == 2 for each in answer)
            and all(_is_number(start) and _is_number(end) for start, end in answer)
            and all(0 <= start < end for start, end in answer)
        ):
            raise _refusal(question, answer, "Give a list of [start, end] pairs in seconds.")
        return json.dumps(sorted([round(start, 3), round(end, 3)] for start, end in answer))


class Pair(Kind):
    title = "A or B: the better of two clips"
    compares = True

    def labels(self, question: "Question", answer: Any, clips: int) -> list[str]:
        return labels_for(question.kind, clips, chosen=_position(question, answer, 2))


class Abx(Pair):
    title = "ABX: which of two clips a third one is"


class BestWorst(Kind):
    title = "the best and the worst of a few clips"
    compares = True

    def labels(self, question: "Question", answer: Any, clips: int) -> list[str]:
        if not isinstance(answer, dict) or answer.get("best") == answer.get("worst"):
            raise _refusal(question, answer, 'Give two different positions, "best" and "worst".')
        best, worst = (_position(question, answer.get(key), clips) for key in ("best", "worst"))
        return labels_for(question.kind, clips, chosen=best, worst=worst)


class Mushra(Kind):
    title = "MUSHRA: versions of a recording, scored against its reference"
    level = "interval"
    compares = True

    def labels(self, question: "Question", answer: Any, clips: int) -> list[str]:
        if not (
            isinstance(answer, list)
            and len(answer) == clips
            and all(_is_number(score) and 0 <= score <= MUSHRA_TOP for score in answer)
        ):
            raise _refusal(question, answer, f"Give {clips} scores from 0 to {MUSHRA_TOP}.")
        return [f"{score:g}" for score in answer]


KINDS: dict[str, Kind] = {
    "choice": Choice(),
    "several": Several(),
    "scale": Scale(),
    "slider": Slider(),
    "text": Text(),
    "passage": Passage(),
    "ab": Pair(),
    "best-worst": BestWorst(),
    "abx": Abx(),
    "mushra": Mushra(),
}


def problem_with_points(options: list[str]) -> str | None:
    try:
        points = [float(option) for option in options]
    except ValueError:
        return "A scale's options are numbers, such as [1, 2, 3]. Put its words in captions."
    if points != sorted(set(points)) or not all(map(math.isfinite, points)):
        return "A scale's options must rise from first to last."
    return None


def storable(text: str) -> str:
    """Half an emoji or a null must cost a rater neither their answer nor, later, an export."""
    return text.encode(errors="replace").decode().replace("\0", "")


def _is_number(answer: Any) -> bool:
    return type(answer) in (int, float) and abs(answer) < 1e15


def _position(question: "Question", answer: Any, clips: int) -> int:
    if type(answer) is not int or not 1 <= answer <= clips:
        raise _refusal(question, answer, f"Give a clip's position, from 1 to {clips}.")
    return answer


def _near(label: str, known: str, span: tuple[float, float]) -> bool:
    return abs(float(label) - float(known)) <= TOLERANCE * (span[1] - span[0])


def _refusal(question: "Question", answer: Any, hint: str) -> EarpanelError:
    return EarpanelError(f"“{str(answer)[:80]}” does not answer “{question.name}”. {hint}")
