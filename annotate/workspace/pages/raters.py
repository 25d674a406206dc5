"""The Raters tab: how each rater stands beside the others, and leaving one out."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from annotate.listening.models import Rater
from annotate.results.rater_list import chosen_raters, rater_rows
from annotate.studies.models import Study
from annotate.workspace.access import researcher, study_page
from annotate.workspace.actions import results as actions
from annotate.workspace.focus import focus_of

RATERS_A_PAGE = 50
_SHARES = {"consistency": "Same on repeats", "gold_accuracy": "Right on gold"}
_DISTANCES = {"repeat_gap": "Points off on repeats", "gold_gap": "Points off on gold"}


@require_safe
@study_page()
def rater_list(request: HttpRequest, study: Study) -> HttpResponse:
    focus = focus_of(request, study)
    report = focus.report(wait="now" not in request.GET)
    chosen = chosen_raters(study, report, request.GET)
    page = Paginator(chosen, RATERS_A_PAGE).get_page(request.GET.get("page"))
    rows = rater_rows(list(page), report)
    measured = {key for row in rows for key, value in row["found"].items() if value is not None}
    # On a scale an answer one point off is no mistake, so the distance says more than the share.
    checks = _DISTANCES if measured & _DISTANCES.keys() else _SHARES
    checks = {key: title for key, title in checks.items() if key in measured}
    context = {
        "study": study,
        "focus": focus,
        "report": report,
        "page": page,
        "rows": [row | {"checks": [row["found"].get(key) for key in checks]} for row in rows],
        "measured": measured,
        "checks": checks.items(),
    }
    return render(request, "results/raters.html", context)


@require_POST
@study_page()
def exclusion(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    rater = get_object_or_404(Rater, group__study=study, pk=number)
    if "undo" in request.POST:
        actions.include_rater(researcher(request), rater)
        messages.success(request, f"The votes of {rater.name} count again.")
    else:
        reason = request.POST.get("reason", "").replace("\0", "")[:500]
        actions.exclude_rater(researcher(request), rater, reason)
        messages.success(request, f"{rater.name} is excluded. Their votes are kept.")
    return redirect(f"{reverse('raters', args=[study.slug])}?{request.GET.urlencode()}")
