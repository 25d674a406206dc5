"""Label Studio's JSON export: a list of tasks, each with its annotations."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

import pandas as pd

from analysis.errors import EarpanelError
from analysis.files.clips import clip_name
from analysis.files.reading import read_content
from analysis.files.rows import decode, tidy
from analysis.votes.columns import text_of
from analysis.votes.wording import counted

_UPLOADED = re.compile(r".*\bupload/(?:\d+/)?[0-9a-f]{8}-(.+)")
_ANSWER_KINDS = ("choices", "rating", "number")


def read_label_studio(path: Path | str, name: str) -> pd.DataFrame:
    try:
        tasks = json.loads(decode(read_content(path, name), name))
    except (json.JSONDecodeError, RecursionError) as error:
        raise EarpanelError(f"{name}: this is not valid JSON ({error}).") from error
    rows: list[tuple[str, ...]] = []
    left_out: Counter[str] = Counter()
    for number, task in enumerate(tasks if isinstance(tasks, list) else [tasks], start=1):
        try:
            rows += _votes(task, left_out)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise EarpanelError(
                f"{name}, task {number}: this is not a task of Label Studio's full JSON export, "
                "with “data” and “annotations” that have “completed_by” and “result” "
                f"({error})."
            ) from error
    votes = pd.DataFrame(rows, columns=["clip", "rater", "label", "question"], dtype="str")
    notes = [f"Left out {counted(count, what)}." for what, count in sorted(left_out.items())]
    votes.attrs = {"source": name, "notes": notes}
    return votes


def _votes(task: dict[str, Any], left_out: Counter[str]) -> list[tuple[str, ...]]:
    clip = _clip(task)
    rows: list[tuple[str, ...]] = []
    for annotation in task["annotations"]:
        if annotation.get("was_cancelled"):
            left_out["skipped annotation"] += 1
            continue
        rater = annotation["completed_by"]
        if isinstance(rater, dict):
            rater = rater["id"] if "id" in rater else rater["email"]
        if not text_of(rater):
            raise ValueError("an annotation names no rater")
        for result in annotation["result"]:
            value = result.get("value", {})
            kind = next((kind for kind in _ANSWER_KINDS if kind in value), None)
            if kind is None or "start" in value:
                left_out["free-text or region answer"] += 1
                continue
            label = "|".join(sorted(value[kind])) if kind == "choices" else value[kind]
            rows.append((clip, *(tidy(text_of(x)) for x in (rater, label, result["from_name"]))))
    return rows


def _clip(task: dict[str, Any]) -> str:
    data = task["data"]
    if "clip" in data:
        return tidy(text_of(data["clip"]))
    for key in sorted(data, key=lambda key: key != "audio"):
        if isinstance(data[key], str):
            file = _file(data[key])
            if key == "audio" or clip_name(file) != file:
                return tidy(file)
    return text_of(task["id"])


def _file(address: str) -> str:
    """The path in an address, without the hash that Label Studio puts before an upload's name."""
    if not address.startswith("/") and "://" not in address:
        return address
    parts = urlsplit(address)
    file = parse_qs(parts.query).get("d", [unquote(parts.path)])[0]
    return _UPLOADED.sub(r"\1", file)
