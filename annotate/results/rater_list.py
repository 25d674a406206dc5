"""A study's raters, set beside what a report found about them."""

from collections.abc import Mapping
from typing import Any

from annotate.listening.models import Rater
from annotate.results.models import Report
from annotate.studies.models import Study

FLAGS = {
    "constant": "gives one answer nearly always",
    "random": "agrees with the others no more than chance would",
    "contrary": "answers against the others",
    "hasty": "answers much faster than the others",
}


def rater_findings(report: Report | None) -> dict[tuple[str, str], dict[str, Any]]:
    """By group and name, each rater's row of the report, with `flags` as a list."""
    sections = report.sections if report else []
    section = next((s for s in sections if s["name"] == "raters" and "tables" in s), None)
    if section is None:
        return {}
    table, data = section["tables"][0], section["data"]
    found = {}
    for cells, (group, name) in zip(table["rows"], data["who"], strict=True):
        row = dict(zip(table["columns"], cells, strict=True))
        found[group, name] = row | {"flags": data["flagged"].get(row["rater"], [])}
    return found


def chosen_raters(study: Study, report: Report | None, query: Mapping[str, Any]) -> list[int]:
    """Ids, the flagged first. `query` may have `search`, a part of a rater's or group's name."""
    found, search = rater_findings(report), str(query.get("search", "")).strip().casefold()
    raters = Rater.objects.filter(group__study=study).values_list("pk", "group__name", "name")
    rows = [row for row in raters if search in f"{row[1]} {row[2]}".casefold()]
    rows.sort(key=lambda row: (not found.get(row[1:], {}).get("flags"), row[0]))
    return [row[0] for row in rows]


def rater_rows(ids: list[int], report: Report | None) -> list[dict[str, Any]]:
    found = rater_findings(report)
    raters = Rater.objects.select_related("group", "link").defer("consent").in_bulk(ids)
    return [
        {"rater": rater, "found": found.get((rater.group.name, rater.name), {})}
        for rater in filter(None, map(raters.get, ids))
    ]
