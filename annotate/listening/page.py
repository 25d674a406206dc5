"""The rating page. It holds every screen of the path, so that no step waits for a page to load."""

from string import digits
from typing import Any

from django.db.models import Avg
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation

from analysis.trials import headphones
from analysis.trials.questionnaire import LONGEST_ANSWER
from annotate.listening import checks, recruiters
from annotate.listening.joining import consent_text
from annotate.listening.standing import seconds_to_hear
from annotate.studies.group_sections import RECRUITERS
from annotate.studies.models import QUESTIONNAIRES, Group, Question, Study
from annotate.studies.questions import KINDS, MAX_ANSWER_TEXT, TOLERANCE

# Named up front, so that a slow connection fetches them together and not one after another.
MODULES = (
    *("page", "memory", "connection", "downloads", "player", "deck"),
    *("fields", "questions", "trial", "steps", "choices"),
)
CLIPS_TO_AVERAGE = 1000
LONGEST_SIDE_BY_SIDE = 24


def render_page(
    request: HttpRequest,
    group: Group,
    *,
    join_url: str,
    api_url: str,
    personal: bool = False,
    preview: bool = False,
) -> HttpResponse:
    study, recruited = group.study, group.recruited and not preview
    recruiter_id = request.GET.get(group.recruiter["id_parameter"], "").strip() if recruited else ""
    lengths = study.clips.exclude(playable="").values("duration")[:CLIPS_TO_AVERAGE]
    ratings = most_ratings(group)
    kind = group.recruiter.get("kind")
    context = {
        "study": study,
        "preview": preview,
        "consent": consent_text(study),
        "questions": [_shown(question) for question in study.asked],
        "busy": len(study.asked) > 1
        or study.compared_by == "best-worst"
        or study.beside.get("image"),
        "questionnaires": [_questionnaire(study, step) for step in QUESTIONNAIRES],
        "most_trials": ratings + checks.most_checks(group, ratings),
        "clip_seconds": max(1, round(lengths.aggregate(mean=Avg("duration", default=0))["mean"])),
        "recruiter": RECRUITERS[kind] if kind in ("prolific", "sona") else "",
        "headphone_trials": headphones.TRIALS,
        "longest_answer": MAX_ANSWER_TEXT,
        "longest_item_answer": LONGEST_ANSWER,
        "modules": [f"listening/{name}.js" for name in MODULES],
        "page": {
            "joinUrl": join_url,
            "apiUrl": api_url,
            "edition": study.edition,
            "closed": study.state in (Study.State.DRAFT, Study.State.CLOSED),
            "listenSeconds": seconds_to_hear(study),
            "comparedBy": study.compared_by,
            "hasPassages": any(question.kind == "passage" for question in study.asked),
            "breakEvery": study.steps.get("break_every"),
            "personal": personal or recruiters.is_id(recruiter_id),
            "recruited": recruited,
            "recruiterId": recruiter_id if recruiters.is_id(recruiter_id) else "",
        },
    }
    with translation.override(study.language):
        return render(request, "listening/rate.html", context)


def most_ratings(group: Group) -> int:
    return group.tallies.filter(offered=True)[: group.clips_per_rater].count()


def _shown(question: Question) -> dict[str, Any]:
    options = [
        {"label": label, "caption": question.captions.get(label, ""), "key": key}
        for label, key in zip(question.options, _keys_for(question.options), strict=True)
    ]
    span = KINDS[question.kind].span(question)
    fields = ("name", "kind", "prompt", "required", "low", "high", "step")
    return {name: getattr(question, name) for name in fields} | {
        "options": options,
        "layout": _layout(question.kind, options),
        "tolerance": span and TOLERANCE * (span[1] - span[0]),
        "captions": _slider_captions(question) if question.kind == "slider" else [],
    }


def _layout(kind: str, options: list[dict[str, str]]) -> str:
    if kind == "scale":
        return "list" if any(option["caption"] for option in options[1:-1]) else "row"
    longest = max((len(option["caption"] or option["label"]) for option in options), default=0)
    return "list" if longest > LONGEST_SIDE_BY_SIDE or len(options) in (3, 5) else ""


def _slider_captions(question: Question) -> list[dict[str, Any]]:
    low, high = KINDS["slider"].span(question) or (0, 1)
    words = {low: f"{low:g}", high: f"{high:g}"}
    words |= {float(number): caption for number, caption in question.captions.items()}
    return [
        {"number": f"{number:g}", "at": (number - low) / (high - low), "words": words[number]}
        for number in sorted(words)
    ]


def _questionnaire(study: Study, step: str) -> dict[str, Any]:
    items = [
        {**item, "shown": list(zip(item["options"], item["captions"], strict=True))}
        for item in study.items_of(step)
    ]
    return {"step": step, "items": items, "introduction": getattr(study, step).get("introduction")}


def _keys_for(options: list[str]) -> list[str]:
    """A digit is its own key. Other options are counted from 1, if that cannot mislead."""
    if any(option.isdigit() for option in options):
        return [option if option in list(digits) else "" for option in options]
    return [str(number) if number <= 9 else "" for number in range(1, len(options) + 1)]
