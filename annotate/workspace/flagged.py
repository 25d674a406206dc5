"""Raters who deserve a look, by the checks made as they answer and by the latest results."""

from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.utils import timezone

from annotate.listening.models import Rater
from annotate.results.models import Report
from annotate.results.rater_list import FLAGS, rater_findings
from annotate.results.reports import report_on
from annotate.results.viewpoint import Viewpoint
from annotate.studies.models import Study

# One slip flags nobody: it takes two, and this share of the chances.
FEWEST_SLIPS = 2
_CHECKS = (
    ("gold_mistakes", "golds", 0.3, "missed {} of {} gold clips"),
    ("changed_repeats", "repeats", 0.5, "changed their answer in {} of {} repeats"),
    ("hasty_answers", "answered", 0.1, "gave {} of {} answers faster than the clip could be heard"),
    ("unheard_clips", "answered", 0.1, "could not hear {} of {} clips"),
)
RECOUNT_AFTER = timedelta(minutes=1)


def flagged_raters(study: Study) -> list[dict[str, Any]]:
    """Each with their `reasons`. Those who are excluded already are left out."""
    counts = {name for check in _CHECKS for name in check[:2]}
    raters = Rater.objects.filter(group__study=study, excluded="").order_by("pk")
    rows = list(raters.values("pk", "name", "group__name", *counts))
    by_statistics = _by_statistics(study) if rows else {}
    flagged = []
    for row in rows:
        reasons = [
            words.format(row[slips], row[chances])
            for slips, chances, share, words in _CHECKS
            if row[slips] >= max(FEWEST_SLIPS, share * row[chances])
        ]
        reasons += by_statistics.get((row["group__name"], row["name"]), [])
        if reasons:
            who = {"id": row["pk"], "rater": row["name"], "group": row["group__name"]}
            flagged.append(who | {"reasons": reasons})
    return sorted(flagged, key=lambda rater: -len(rater["reasons"]))


def _by_statistics(study: Study) -> dict[tuple[str, str], list[str]]:
    """From the reports that exist. The first question's is renewed, though not at every vote."""
    reports = Report.objects.filter(question__study=study, view="").order_by("question")
    reasons: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    asked_at = {}
    for report in reports.only("question", "sections", "asked_at"):
        asked_at[report.question_id] = report.asked_at
        for who, found in rater_findings(report).items():
            reasons[who] |= dict.fromkeys(FLAGS[flag] for flag in found["flags"])
    first = study.asked[0]
    if first.pk not in asked_at or asked_at[first.pk] < timezone.now() - RECOUNT_AFTER:
        report_on(first, Viewpoint())
    return {who: list(words) for who, words in reasons.items()}
