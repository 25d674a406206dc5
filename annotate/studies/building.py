"""Writing a study and the ways into it."""

from itertools import count
from typing import Any

from django.db import transaction
from django.utils.text import slugify

from annotate.studies.models import Group, Link, Question, Study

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
    """A group by invitation that names nobody gets a link for each vote that a clip needs."""
    group = study.groups.create(name=name, **settings)
    if group.access == Group.Access.LINK:
        group.links.create(personal=False)
    elif group.access == Group.Access.INVITE:
        unnamed = [""] * min(max(group.votes_per_clip, 1), MAX_UNNAMED_INVITATIONS)
        for invitee in invite or unnamed:
            add_invitation(group, invitee)
    return group


def add_invitation(group: Group, invitee: str) -> Link:
    return group.links.create(personal=True, invitee=invitee)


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
