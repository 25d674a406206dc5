"""Raters' links: adding, revoking and replacing them, and showing them."""

import io

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, QuerySet, Sum
from django.http import HttpRequest, HttpResponseBase

from analysis.errors import EarpanelError
from analysis.votes.wording import counted
from annotate.listening import joining
from annotate.listening.recruiters import address_to_hand_out
from annotate.studies.building import add_link
from annotate.studies.models import Group, Link, Study
from annotate.teams.members import log
from annotate.workspace.addresses import public_url
from annotate.workspace.downloads import download

MAX_AT_ONCE = 500


def links_of(study: Study) -> QuerySet[Link]:
    """Each with how many raters `joined` by it, and how many trials they have `answered`."""
    links = Link.objects.filter(group__study=study).select_related("group").order_by("pk")
    return links.annotate(joined=Count("raters"), answered=Sum("raters__answered", default=0))


def url_of(link: Link, request: HttpRequest) -> str:
    return public_url(request, address_to_hand_out(link))


def qr_download(link: Link, request: HttpRequest, extension: str) -> HttpResponseBase:
    import segno

    picture = io.BytesIO()
    segno.make_qr(url_of(link, request)).save(picture, kind=extension, scale=12, light="white")
    name = f"{link.group.study.slug}-{link.invitee or link.group.name}"
    return download([picture.getvalue()], name, extension)


@transaction.atomic
def add(group: Group, invitees: list[str], *, by: User) -> list[Link]:
    if len(invitees) > MAX_AT_ONCE:
        raise EarpanelError(f"Add at most {MAX_AT_ONCE} links at a time.")
    links = [add_link(group, invitee) for invitee in invitees or [""]]
    log(group.study, by, f"added {counted(len(links), 'link')} to {group.name}")
    return links


@transaction.atomic
def revoke(link: Link, *, by: User) -> None:
    if not link.revoked:
        joining.revoke(link)
        log(link.group.study, by, f"revoked {named(link)}")


@transaction.atomic
def replace(link: Link, *, by: User) -> None:
    joining.replace_link(link)
    log(link.group.study, by, f"gave {named(link)} a new address")


def named(link: Link) -> str:
    whose = f"the link of {link.invitee}" if link.invitee else f"link {link.pk}"
    return f"{whose} in {link.group.name}"
