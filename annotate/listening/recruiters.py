"""Raters who come from Prolific, SONA or another recruiter, and are sent back there."""

import re
from urllib.parse import quote

from analysis.errors import EarpanelError
from annotate.listening.models import Rater
from annotate.studies.models import NAME_LENGTH, Group, Link

PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"
_PLACEHOLDERS = {"prolific": "{{%PROLIFIC_PID%}}", "sona": "%SURVEY_CODE%", "other": "ID"}
_ID = re.compile(r"[\w@.+=:|/-]+")
_SURVEY_CODE = re.compile(r"(?<=survey_code=)[^&#]*")
_COMPLETED = ("completion_code", "return_url")
_SCREENED_OUT = ("screened_out_code", "screened_out_url")
_WAYS_BACK = {
    Rater.Outcome.COMPLETED: _COMPLETED,
    Rater.Outcome.CUT_SHORT: _COMPLETED,
    Rater.Outcome.SCREENED_OUT: _SCREENED_OUT,
    Rater.Outcome.HEARD_NOTHING: _SCREENED_OUT,
    Rater.Outcome.NO_CLIPS_LEFT: ("full_code", "full_url"),
}


def address_to_hand_out(link: Link) -> str:
    """The link's path, with the placeholder that its recruiter turns into each rater's id."""
    if not link.group.recruited:
        return link.get_absolute_url()
    recruiter = link.group.recruiter
    parameter = quote(recruiter["id_parameter"])
    return f"{link.get_absolute_url()}?{parameter}={_PLACEHOLDERS[recruiter['kind']]}"


def is_id(text: str) -> bool:
    """A placeholder that was never filled in would make everyone the same rater."""
    return len(text) <= NAME_LENGTH and bool(_ID.fullmatch(text)) and text != _PLACEHOLDERS["other"]


def checked_id(group: Group, text: str) -> str:
    if not is_id(text.strip()):
        raise EarpanelError(
            f"This study needs your id from its recruiter, as {group.recruiter['id_parameter']} "
            "in the link or as recruiter_id."
        )
    return text.strip()


def way_back(rater: Rater) -> dict[str, str]:
    """The `code` and `url` for the rater's outcome, where the study has them."""
    recruiter = rater.group.recruiter
    if not rater.group.recruited or rater.outcome not in _WAYS_BACK:
        return {}
    code, url = (recruiter[key] for key in _WAYS_BACK[Rater.Outcome(rater.outcome)])
    if recruiter["kind"] == "prolific" and code:
        url = url or PROLIFIC_RETURN
    if recruiter["kind"] == "sona":
        url = _SURVEY_CODE.sub("{id}", url)
    url = url.replace("{id}", quote(rater.recruiter_id, safe=""))
    url = url.replace("{code}", quote(code, safe=""))
    return {key: value for key, value in {"code": code, "url": url}.items() if value}
