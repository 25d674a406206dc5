"""A study's clips, searched, sorted and set beside what a report found about them."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotate.results.models import Report
from annotate.studies.models import Clip, Study

SORTS = {"name": "Name", "disagreement": "Most disagreement first"}


def chosen_clips(study: Study, report: Report | None, query: Mapping[str, Any]) -> list[int]:
    """Ids, in order. `query` may have `search`, `sort`, and a `cell` or `point` of the report."""
    found = report.clips if report else {}
    clips = sorted(study.clips.values_list("name", "performer", "pk"))
    if words := str(query.get("search", "")).casefold().split():
        clips = [c for c in clips if all(word in f"{c[0]} {c[1]}".casefold() for word in words)]
    for key in ("cell", "point"):
        if wanted := query.get(key):
            places = _by_name(found, found.get(key, []))
            clips = [clip for clip in clips if places.get(clip[0]) == wanted]
    if query.get("sort") == "disagreement":
        spread = _by_name(found, found.get("disagreement", []))
        clips.sort(key=lambda clip: -spread.get(clip[0], -1))
    return [clip[2] for clip in clips]


def clip_rows(ids: Sequence[int], report: Report | None) -> list[dict[str, Any]]:
    """Each clip with its `disagreement` and its `labels` by group."""
    found = report.clips if report else {}
    spread = _by_name(found, found.get("disagreement", []))
    labels = {group: _by_name(found, column) for group, column in found.get("labels", [])}
    clips = Clip.objects.select_related("intake").in_bulk(ids)
    return [
        {
            "clip": clip,
            "disagreement": spread.get(clip.name),
            "labels": {group: column.get(clip.name) for group, column in labels.items()},
        }
        for clip in filter(None, map(clips.get, ids))
    ]


def _by_name(found: Mapping[str, Any], column: Sequence[Any]) -> dict[str, Any]:
    return dict(zip(found.get("names", []), column, strict=False))
