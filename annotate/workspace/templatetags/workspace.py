from typing import Any

from django import template
from django.urls import reverse

from analysis.votes.wording import counted
from annotate.studies.models import Study
from annotate.teams.models import Role
from annotate.workspace.access import role_in

register = template.Library()

TABS = [
    ("Overview", "study", Role.VIEWER),
    ("Design", "design", Role.VIEWER),
    ("Files", "files", Role.EDITOR),
    ("Links", "links", Role.EDITOR),
    ("Results", "results", Role.VIEWER),
    ("Models", "runs", Role.VIEWER),
    ("Advisor", "advisor-settings", Role.VIEWER),
    ("Clips", "clips", Role.VIEWER),
    ("Raters", "raters", Role.VIEWER),
    ("Exports", "exports", Role.VIEWER),
    ("Team", "team", Role.VIEWER),
]


@register.inclusion_tag("workspace/tabs.html", takes_context=True)
def study_tabs(context: template.Context) -> dict[str, Any]:
    study, path = context["study"], context["request"].path
    urls = {
        title: reverse(name, args=[study.slug])
        for title, name, role in TABS
        if role_in(study) >= role
    }
    current = max((url for url in urls.values() if path.startswith(url)), key=len)
    return {"tabs": [(title, url, url == current) for title, url in urls.items()]}


@register.filter
def can_edit(study: Study) -> bool:
    return role_in(study) >= Role.EDITOR


@register.filter
def is_owned(study: Study) -> bool:
    return role_in(study) == Role.OWNER


register.filter(counted)
