"""Writing a study and the ways into it."""

from itertools import count
from typing import Any

from django.db import transaction
from django.utils.text import slugify

from analysis.errors import EarpanelError
from annotate.studies.models import NAME_LENGTH, Group, Link, Question, Study

MAX_UNNAMED_INVITATIONS = 50


@transaction.atomic
def begin_study(
    *, questions: list[dict[str, Any]], groups: dict[str, dict[str, Any]], **settings: Any
) -> Study:
    """Write a checked definition. The study stays out of sight until `publish`."""
    study = Study.objects.create(**settings)
    Question.objects.bulk_create(Question(study=study, **question) for question in questions)
    for name, group in groups.items():
        add_group(study, name, **group)
    return study


def add_group(study: Study, name: str, *, invite: list[str], **settings: Any) -> Group:
    group = study.groups.create(name=name, **settings)
    add_missing_links(group, invite)
    return group


def add_missing_links(group: Group, invite: list[str]) -> None:
    """A group by invitation that names nobody gets a link for each vote that a clip needs."""
    personal = group.access == Group.Access.INVITE
    present = set(group.links.filter(revoked=False).values_list("invitee", flat=True))
    wanted = [invitee for invitee in invite if invitee not in present]
    if not (wanted or group.access == Group.Access.NONE or group.links.filter(personal=personal)):
        wanted = [""] * (
            min(max(group.votes_per_clip, 1), MAX_UNNAMED_INVITATIONS) if personal else 1
        )
    for invitee in wanted:
        add_link(group, invitee)


def add_link(group: Group, invitee: str = "") -> Link:
    """One more personal link or, in a group that shares its link, one more to share."""
    if group.access == Group.Access.NONE:
        raise EarpanelError(
            f"The group “{group.name}” only holds imported votes, and has no links."
        )
    if len(invitee := invitee.strip()) > NAME_LENGTH:
        raise EarpanelError(f"A name may have {NAME_LENGTH} letters.")
    personal = group.access == Group.Access.INVITE
    return group.links.create(personal=personal, invitee=invitee if personal else "")


@transaction.atomic
def publish(study: Study) -> None:
    """Give the study its address, which brings it into sight."""
    stem = slugify(study.title)[:50].strip("-_") or "study"
    taken = set(Study.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    study.slug = next(slug for slug in candidates if slug not in taken)
    study.save(update_fields=["slug", "notes"])


def set_state(study: Study, state: Study.State) -> None:
    study.state = state
    study.save(update_fields=["state"])
