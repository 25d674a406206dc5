"""The Overview tab: what to do next, the check before opening, and how the study is getting on."""

import math
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from analysis.errors import EarpanelError
from annotate.listening.preview import start_preview
from annotate.studies.intake import intake_counts
from annotate.studies.models import Group, Study
from annotate.teams.models import Role
from annotate.workspace import launch_check
from annotate.workspace.access import researcher, study_page
from annotate.workspace.actions.studies import change_state
from annotate.workspace.pages.live import render_live
from annotate.workspace.progress import study_progress

REFRESH_SECONDS = 5
MOST_LISTED = 8
FEWEST_BARS = 24
_TIME_FORMATS = {"day": "j M Y", "week": "j M Y"}


@require_safe
@study_page()
def overview(request: HttpRequest, study: Study) -> HttpResponse:
    progress = study_progress(study)
    context = {
        "study": study,
        "clips": intake_counts(study),
        "has_raters": any(group["raters"] for group in progress["groups"]),
        "chart": progress["votes_over_time"] and _chart(progress["votes_over_time"]),
        "most_listed": f":{MOST_LISTED}",
        **progress,
    }
    page, part = "workspace/overview.html", "workspace/overview_live.html"
    return render_live(request, page, part, context, seconds=REFRESH_SECONDS)


def _chart(votes: dict[str, Any]) -> dict[str, Any]:
    """Bars in a box that is 100 high and one wide for each period."""
    periods = votes["periods"]
    top = max(period["votes"] for period in periods)
    heights = [math.ceil(100 * period["votes"] / top) for period in periods]
    bars = [p | {"height": h, "y": 100 - h} for p, h in zip(periods, heights, strict=True)]
    time_format = _TIME_FORMATS.get(votes["period"], "j M, H:i")
    width = max(len(bars), FEWEST_BARS)
    end = periods[0]["start"] + width * votes["length"]
    return votes | {"bars": bars, "top": top, "width": width, "end": end, "format": time_format}


@require_safe
@study_page(Role.EDITOR)
def check(request: HttpRequest, study: Study) -> HttpResponse:
    findings = launch_check.check(study)
    stopped = any(finding.level == "stop" for finding in findings)
    context = {"study": study, "findings": findings, "stopped": stopped}
    return render(request, "workspace/check.html", context)


@require_POST
@study_page()
def set_state(request: HttpRequest, study: Study) -> HttpResponse:
    was_draft = study.state == Study.State.DRAFT
    change_state(study, request.POST.get("state", ""), by=researcher(request))
    return redirect(
        "links" if was_draft and study.state == Study.State.OPEN else "study", study.slug
    )


@require_safe
@study_page()
def preview(request: HttpRequest, study: Study) -> HttpResponse:
    """As a member of the group that is named, or else of the one that most raters will be in."""
    groups = study.groups.exclude(access=Group.Access.NONE).order_by("-votes_per_clip", "pk")
    if name := request.GET.get("group", "").replace("\0", ""):
        groups = groups.filter(name=name)
    if (group := groups.first()) is None:
        raise EarpanelError("A preview needs a group that raters can join. Add one under Design.")
    if not group.tallies.filter(offered=True).exists():
        raise EarpanelError("There is nothing to listen to yet. Add recordings under Files first.")
    return redirect(start_preview(request, group))
