"""The steps that are not trials: questionnaires, setting the volume, and the headphone check."""

import hashlib
from typing import Any

from django.core.signing import Signer
from django.utils import timezone
from django.utils.crypto import salted_hmac

from analysis.errors import EarpanelError
from analysis.trials import headphones
from analysis.trials.questionnaire import LONGEST_ANSWER, Item, problem_with
from annotate.listening.checks import SCREENED_OUT
from annotate.listening.models import Rater
from annotate.studies.questions import storable

Step = Rater.Step
PREPARING = (Step.QUESTIONNAIRE, Step.VOLUME, Step.HEADPHONES)
_BEFORE_RATING = (Step.CONSENT, *PREPARING, Step.TRAINING)
_PROBLEMS = {
    "required": "needs an answer",
    "option": "needs one of its options",
    "number": "needs a number",
    "range": "needs a number within its limits",
    "long": f"takes up to {LONGEST_ANSWER} characters",
}
_SOUND_SALT = "headphone sound"


def skip_unused(rater: Rater) -> None:
    while rater.step in _BEFORE_RATING and not _applies(rater):
        move_on(rater)


def move_on(rater: Rater) -> None:
    rater.step = Step.values[Step.values.index(rater.step) + 1]


def _applies(rater: Rater) -> bool:
    study = rater.group.study
    if rater.step == Step.QUESTIONNAIRE:
        return bool(study.items_of(rater.step)) and not rater.pardoned
    if rater.step == Step.HEADPHONES and len(rater.headphone_scores) >= headphones.ATTEMPTS:
        return False
    return bool(study.training if rater.step == Step.TRAINING else study.steps.get(rater.step))


def take(rater: Rater, name: str, body: dict[str, Any]) -> str:
    """Record a step, and return why it screens the rater out, if it does.

    A step that is not the rater's present one was sent before, and changes nothing.
    """
    takers = {
        Step.QUESTIONNAIRE: _take_questionnaire,
        Step.VOLUME: _take_volume,
        Step.HEADPHONES: _take_headphones,
        Step.CLOSING_QUESTIONNAIRE: _take_closing_questionnaire,
    }
    if name not in takers:
        raise EarpanelError(f"There is no step “{name}”. There are: {', '.join(takers)}.")
    if rater.excluded or rater.outcome == Rater.Outcome.WITHDREW:
        return ""
    # More clips may have come free while the closing questionnaire was being filled in.
    is_closing = name == Step.CLOSING_QUESTIONNAIRE
    if not (
        rater.rated and rater.closing_questionnaire is None if is_closing else rater.step == name
    ):
        return ""
    rater.active_at = timezone.now()
    reason = takers[Step(name)](rater, body)
    return reason and f"{SCREENED_OUT}: {reason}"


def headphone_sounds(rater: Rater) -> list[str]:
    """A name for each sound of the rater's present attempt."""
    attempt = len(rater.headphone_scores)
    causes = (f"{rater.key}/{attempt}/{trial}" for trial in range(headphones.TRIALS))
    signer = Signer(salt=_SOUND_SALT, sep=".")
    return [signer.sign(hashlib.sha256(cause.encode()).hexdigest()[:32]) for cause in causes]


def headphone_seed(name: str) -> str:
    """Only the server can work it out from the sound's name. Raises BadSignature."""
    return salted_hmac("headphone seed", Signer(salt=_SOUND_SALT, sep=".").unsign(name)).hexdigest()


def _take_volume(rater: Rater, body: dict[str, Any]) -> str:
    move_on(rater)
    return ""


def _take_headphones(rater: Rater, body: dict[str, Any]) -> str:
    answers = body.get("answers")
    if not isinstance(answers, list) or len(answers) != headphones.TRIALS or "attempt" not in body:
        raise EarpanelError(f"Give the attempt, and {headphones.TRIALS} answers from 1 to 3.")
    if body["attempt"] != len(rater.headphone_scores) + 1:
        return ""
    targets = [headphones.target(headphone_seed(name)) for name in headphone_sounds(rater)]
    score = sum(answer == target for answer, target in zip(answers, targets, strict=True))
    rater.headphone_scores = [*rater.headphone_scores, score]
    if score >= headphones.TO_PASS:
        move_on(rater)
    elif len(rater.headphone_scores) >= headphones.ATTEMPTS:
        return "failed the headphone check"
    return ""


def _take_questionnaire(rater: Rater, body: dict[str, Any]) -> str:
    rater.questionnaire = answers = _checked(rater, Step.QUESTIONNAIRE, body)
    for rule in rater.group.study.eligibility:
        if not _meets(rule, answers.get(rule["item"], "")):
            return f"not eligible by “{rule['item']}”"
    move_on(rater)
    return ""


def _take_closing_questionnaire(rater: Rater, body: dict[str, Any]) -> str:
    rater.closing_questionnaire = _checked(rater, Step.CLOSING_QUESTIONNAIRE, body)
    return ""


def _checked(rater: Rater, questionnaire: str, body: dict[str, Any]) -> dict[str, str]:
    items = {item["name"]: item for item in rater.group.study.items_of(questionnaire)}
    if not isinstance(given := body.get("answers"), dict):
        raise EarpanelError('Give "answers", by the name of each item.')
    for name in given.keys() - items.keys():
        raise EarpanelError(f"There is no item “{name}”. There are: {', '.join(items)}.")
    answers = {name: storable(str(a)).strip() for name, a in given.items() if a is not None}
    answers = {name: stored_answer(item, answers.get(name, "")) for name, item in items.items()}
    return {name: answer for name, answer in answers.items() if answer}


def stored_answer(item: Item, answer: str) -> str:
    if problem := problem_with(item, answer):
        raise EarpanelError(f"“{item['name']}” {_PROBLEMS[problem]}.")
    return answer.replace(",", ".") if item["kind"] == "number" else answer


def _meets(rule: dict[str, Any], answer: str) -> bool:
    return (
        bool(answer)
        and (not rule["answers"] or answer in rule["answers"])
        and (rule["low"] is None or float(answer) >= rule["low"])
        and (rule["high"] is None or float(answer) <= rule["high"])
    )
