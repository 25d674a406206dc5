"""A study's links, as the command and the API print them."""

from collections.abc import Callable
from typing import Any

from annotate.studies.models import Link, Study


def ways_in(study: Study, url_of: Callable[[str], str]) -> dict[str, Any]:
    """`links` has each group's first link, and `invitations` every personal one."""
    links: dict[str, str] = {}
    invitations = []
    for link in Link.objects.usable().filter(group__study=study).select_related("group"):
        url = url_of(link.get_absolute_url())
        links.setdefault(link.group.name, url)
        if link.personal:
            invitations.append({"group": link.group.name, "invitee": link.invitee, "url": url})
    return {"links": links, "invitations": invitations}
