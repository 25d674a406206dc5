"""Studies that need only clips. Their words come in the language that is active."""

from typing import Any

from django.utils.translation import gettext as _

READY_MADE = {
    "tuning": "Good or bad tuning, as in Morelli's thesis",
    "performance": "Musicality, note accuracy, rhythmic accuracy and tone quality (Gururani)",
    "opinion": "A five-point opinion score",
}
_GROUPS = {
    "expert": {"access": "invite", "votes_per_clip": 1},
    "volunteer": {"access": "link", "votes_per_clip": 9},
}


def ready_made(name: str) -> dict[str, Any]:
    """A whole definition, to which a study's own keys are added."""
    return {"tuning": _tuning, "performance": _performance, "opinion": _opinion}[name]()


def _tuning() -> dict[str, Any]:
    question = {
        "name": "tuning",
        "prompt": _("How is the tuning?"),
        "options": ["good", "bad"],
        "captions": {"good": _("In tune"), "bad": _("Out of tune")},
    }
    return {
        "title": _("Is it in tune?"),
        "instructions": _("Judge only the tuning, not the voice, the style or the recording."),
        "questions": [question],
        "groups": _GROUPS,
    }


def _performance() -> dict[str, Any]:
    prompts = {
        "musicality": _("How musical is the performance?"),
        "note_accuracy": _("How accurate are the notes?"),
        "rhythmic_accuracy": _("How accurate is the rhythm?"),
        "tone_quality": _("How good is the tone?"),
    }
    scale = {
        "kind": "scale",
        "options": list(range(1, 11)),
        "captions": {"1": _("Poor"), "10": _("Excellent")},
    }
    return {
        "title": _("How good is the performance?"),
        "instructions": _("Judge each of the four qualities apart from the others."),
        "questions": [{"name": name, "prompt": text, **scale} for name, text in prompts.items()],
        "groups": _GROUPS,
    }


def _opinion() -> dict[str, Any]:
    words = [_("Bad"), _("Poor"), _("Fair"), _("Good"), _("Excellent")]
    question = {
        "name": "opinion",
        "prompt": _("How good is it overall?"),
        "kind": "scale",
        "options": [1, 2, 3, 4, 5],
        "captions": {str(point): word for point, word in enumerate(words, 1)},
    }
    return {
        "title": _("How good does it sound?"),
        "instructions": _("Give your own overall impression. There are no right answers."),
        "questions": [question],
        "groups": _GROUPS,
    }
