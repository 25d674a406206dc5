"""The parts of a definition that say who rates, and how they arrive and are sent back."""

from typing import Any
from urllib.parse import urlsplit

from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from annotate.studies.models import Group
from annotate.studies.sections import MAX_COUNT, Choice, Count, Line, Lines, Section

MAX_VOTES_PER_CLIP = 100_000
MAX_ADDRESS = 2000
RECRUITERS = {"none": "none", "prolific": "Prolific", "sona": "SONA", "other": "another recruiter"}
ID_PARAMETERS = {"prolific": "PROLIFIC_PID", "sona": "survey_code", "other": "id"}


class ReturnAddress(Line):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_ADDRESS, **options)

    def to_internal_value(self, data: Any) -> str:
        address = super().to_internal_value(data)
        try:
            parts = urlsplit(address)
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.netloc:
            raise ValidationError(f"“{address}” is not a web address that starts with https://.")
        return address


class RecruiterSection(Section):
    kind = Choice(list(RECRUITERS.items()), default="none", label="Recruiter")
    id_parameter = Line(
        label="Id parameter",
        help_text="The part of the link that carries a rater's id. Leave it empty for the usual.",
    )
    completion_code = Line(label="Completion code", help_text="Shown to raters who finish.")
    screened_out_code = Line(label="Code for raters who are screened out")
    full_code = Line(label="Code for raters who find no clips left")
    return_url = ReturnAddress(
        label="Return address",
        help_text="Where raters who finish are sent. {id} and {code} in it are filled in.",
    )
    screened_out_url = ReturnAddress(label="Return address for raters who are screened out")
    full_url = ReturnAddress(label="Return address for raters who find no clips left")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        kind = attrs["kind"]
        if kind == "none" and any(value for key, value in attrs.items() if key != "kind"):
            raise ValidationError({"kind": ["Say which recruiter: prolific, sona or other."]})
        if kind == "prolific" and not attrs["completion_code"]:
            raise ValidationError({"completion_code": ["Copy it from the study on Prolific."]})
        if kind == "sona" and "survey_code=" not in attrs["return_url"]:
            problem = "Copy SONA's client-side completion URL, which has “survey_code=” in it."
            raise ValidationError({"return_url": [problem]})
        attrs["id_parameter"] = attrs["id_parameter"] or ID_PARAMETERS.get(kind, "")
        return attrs


class GroupSection(Section):
    access = Choice(Group.Access.choices, default=Group.Access.LINK.value, label="Raters come by")
    votes_per_clip = serializers.IntegerField(
        min_value=0,
        max_value=MAX_VOTES_PER_CLIP,
        label="Votes per clip",
        help_text="How many of the group's raters hear each clip, or each comparison.",
    )
    clips_per_rater = Count(
        label="Clips per rater", help_text="The most that one rater gets. Leave it empty for all."
    )
    shared_clips = serializers.IntegerField(
        min_value=0,
        max_value=MAX_COUNT,
        default=0,
        label="Shared clips",
        help_text="Each rater begins with this many clips that others have rated. "
        "Use it when too few raters may come to give every clip two votes.",
    )
    invite = Lines(label="People to invite", help_text="Each gets a personal link.")
    recruiter = RecruiterSection(label="Recruiter")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["invite"] and attrs["access"] != Group.Access.INVITE:
            raise ValidationError({"invite": ['Personal links need access = "invite".']})
        if attrs["recruiter"]["kind"] != "none" and attrs["access"] != Group.Access.LINK:
            raise ValidationError({"recruiter": ['A recruiter needs access = "link".']})
        return attrs
