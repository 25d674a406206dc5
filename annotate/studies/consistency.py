"""Checks that the parts of a definition, each sound in itself, fit together."""

from typing import Any, NoReturn

from rest_framework.exceptions import ValidationError

from analysis.errors import EarpanelError
from annotate.studies.models import Question, Study
from annotate.studies.questions import KINDS
from annotate.studies.sections import refuse_repeats

STOPPABLE = ("choice", "scale", "slider")
LEAST_CAP = 5
"""With fewer votes per clip, adaptive stopping has too little to save."""


def check_as_a_whole(definition: dict[str, Any]) -> None:
    questions = {each["name"]: Question(**each) for each in definition["questions"]}
    compared_by = _compared_by(list(questions.values()))
    for purpose in ("training", "gold"):
        for number, known in enumerate(definition[purpose]):
            if problem := _problem_with_known(known, questions, compared_by, purpose):
                raise ValidationError({purpose: {number: [problem]}})
    refuse_repeats([known["clip"] for known in definition["gold"] if not compared_by], "gold")
    if definition["quality"]["max_gold_mistakes"] is not None and not definition["gold"]:
        _refuse("quality", "max_gold_mistakes needs gold clips, and the study has none.")
    quality = definition["quality"]
    if quality["max_changed_repeats"] is not None and not quality["repeat_every"]:
        _refuse("quality", "max_changed_repeats needs repeat_every.")
    if definition["stopping"]["adaptive"] and (
        compared_by or not any(q.required and q.kind in STOPPABLE for q in questions.values())
    ):
        _refuse("stopping", "It needs a required choice, scale or slider about single clips.")
    caps = [group["votes_per_clip"] for group in definition["groups"].values()]
    if definition["stopping"]["adaptive"] and max(caps, default=LEAST_CAP) < LEAST_CAP:
        _refuse("stopping", f"It needs a group with {LEAST_CAP} votes per clip or more.")
    if compared_by == "mushra" and definition["beside"]["reference"]:
        _refuse("beside", "MUSHRA has its own reference: see comparison > reference.")
    _check_questionnaires(definition)


def _compared_by(questions: list[Question]) -> str:
    kinds = sorted({question.kind for question in questions if KINDS[question.kind].compares})
    if len(kinds) > 1:
        _refuse("questions", f"One study cannot mix {' and '.join(kinds)} trials. Make two.")
    if kinds and any(question.kind == "passage" for question in questions):
        _refuse("questions", "A passage is marked on one clip, so not in a comparison.")
    if sum(question.kind in ("abx", "mushra") for question in questions) > 1:
        _refuse("questions", f"A study can have only one {kinds[0]} question.")
    return kinds[0] if kinds else ""


def _problem_with_known(
    known: dict[str, Any], questions: dict[str, Question], compared_by: str, purpose: str
) -> str | None:
    others = known["against"]
    if compared_by:
        pair = compared_by in ("ab", "abx")
        if known["answers"]:
            return "In a comparison, leave out answers: `clip` is the one that should win."
        if (len(others) != 1 if pair else not others) or known["clip"] in others:
            return f"Name {'one other clip' if pair else 'the other clips'} in `against`."
        return None
    if others:
        return "`against` is for studies that compare clips."
    if purpose == "gold" and not known["answers"]:
        return 'Give its right answers, such as answers = { tuning = "bad" }.'
    for name, answer in known["answers"].items():
        if name not in questions:
            return f"There is no question “{name}”. There are: {', '.join(questions)}."
        kind = KINDS[questions[name].kind]
        if not kind.has_right_answers:
            return f"“{name}” is answered with {kind.title}, which cannot be marked right or wrong."
        try:
            kind.label(questions[name], answer)
        except EarpanelError as refusal:
            return str(refusal)
    return None


def _check_questionnaires(definition: dict[str, Any]) -> None:
    keys = ("language", "questionnaire", "closing_questionnaire")
    study = Study(**{key: definition[key] for key in keys})
    opening = {item["name"]: item for item in study.items_of("questionnaire")}
    items = study.items_of("questionnaire") + study.items_of("closing_questionnaire")
    refuse_repeats([item["name"] for item in items], "questionnaire")
    for rule in definition["eligibility"]:
        if (item := opening.get(rule["item"])) is None:
            known = ", ".join(opening) or "none"
            _refuse("eligibility", f"There is no item “{rule['item']}”. There are: {known}.")
        bounded = rule["low"] is not None or rule["high"] is not None
        if not (bounded or rule["answers"]):
            _refuse("eligibility", f"Give answers, low or high for “{rule['item']}”.")
        if bounded and item["kind"] not in ("scale", "number"):
            _refuse("eligibility", f"“{rule['item']}” is not answered with a number.")
        for answer in rule["answers"]:
            if answer not in item["options"]:
                known = ", ".join(item["options"]) or "none"
                _refuse("eligibility", f"“{answer}” is not one of the item's options: {known}.")


def _refuse(key: str, problem: str) -> NoReturn:
    raise ValidationError({key: [problem]})
