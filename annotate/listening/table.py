"""A study's votes in long form: the one table that every statistic and export takes."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from django.db.models import F, IntegerField, QuerySet, Sum
from django.db.models.functions import Cast

from analysis.files.delimited import row_text
from annotate.listening.models import Rater, Slot, Trial, Vote
from annotate.studies.batches import in_blocks
from annotate.studies.models import Clip, Question, Study
from annotate.studies.questions import KINDS

if TYPE_CHECKING:
    import pandas as pd

COLUMN_HELP = {
    "clip": "The clip's name.",
    "rater": "The rater's pseudonym, or their name in an imported file.",
    "group": "The rater's group.",
    "question": "The question's name; if it takes several options, also one of them.",
    "label": "The answer, as last corrected.",
    "performer": "Who performs the clip, if that is known.",
    "order": "The trial's position among the rater's answers, from 1.",
    "purpose": "rating or imported (these count), repeat, gold or training.",
    "excluded": "Why the vote is left out of the results; empty if it is not.",
    "seconds": "From the trial being shown to its being answered.",
    "options": "The question's options, in order, separated by |.",
    "level": "The question's level of measurement.",
    "gold": "The right answer, if the clip is a gold or training clip.",
    "kind": "The question's kind.",
    "trial": "Equal for the rows of one rater that were answered on one screen.",
    "position": "The clip's place on that screen, from 1; 0 for an answer about all its clips.",
    "item": "In a comparison, what the clip is a version of.",
    "condition": "In a comparison, which version it is.",
    "heard_seconds": "How long sound played in the trial, replays included.",
    "plays": "How often sound was started in the trial.",
    "hasty": "yes if the answer came faster than the clip could be heard.",
}
COLUMNS = list(COLUMN_HELP)
YES, NO = "yes", "no"

Block = dict[str, Sequence[Any]]
_STORED: dict[str, Any] = {
    **{name: name for name in ("clip", "label", "excluded")},
    **{name: f"trial__{name}" for name in ("rater", "order", "purpose")},
    **{name: f"trial__{name}" for name in ("seconds", "heard_seconds", "plays")},
    "position": "slot",
    "hasty": Cast("trial__hasty", IntegerField()),
}


def standing_votes(question: Question) -> QuerySet[Vote]:
    """Those that no correction has replaced, and that are not part of an unfinished import."""
    votes = Vote.objects.filter(question=question, revision__gte=F("trial__revision"))
    return votes.exclude(trial__imported__whole=False)


def topics_of(question: Question) -> list[str]:
    """Its names in the table. One that takes several options is a yes-or-no question for each."""
    if question.kind == "several":
        return [f"{question.name}: {option}" for option in question.options]
    return [question.name]


def vote_blocks(questions: Sequence[Question]) -> Iterator[list[Sequence[Any]]]:
    """The columns of `COLUMNS`, a question and a block of rows at a time, in flat memory."""
    for question in questions:
        for block in _blocks_of(question):
            block = _by_option(question, block) if question.kind == "several" else block
            yield [block[name] for name in COLUMNS]


def _blocks_of(question: Question) -> Iterator[Block]:
    """Clips and raters are looked up here: joining them to every vote takes twice as long."""
    study, right = question.study, _right_answers(question)
    everywhere = {
        "question": question.name,
        "options": row_text([YES, NO] if question.kind == "several" else question.options, "|"),
        "level": KINDS[question.kind].level,
        "kind": question.kind,
    }
    stored = _STORED | ({"trial": "trial"} if study.compared_by else {})
    votes = standing_votes(question).order_by("pk").values_list(*stored.values())
    raters: dict[int, tuple[str, ...]] = {}
    for columns in in_blocks(votes):
        if not raters:  # only now, so that those of every vote in the query are there
            raters, clips = _raters(study), _clips(study, right)
            together = _clips_together(question)
        block: Block = dict(zip(stored, columns, strict=True))
        block |= {name: [value] * len(columns[0]) for name, value in everywhere.items()}
        block |= _looked_up(block["rater"], raters, "rater", "group", "rater_excluded")
        block |= _looked_up(block["clip"], clips, "clip", "performer", "item", "condition", "gold")
        if together:
            block["clip"] = _first(block["clip"], [together.get(id, "") for id in block["trial"]])
        block["excluded"] = _first(block["excluded"], block["rater_excluded"])
        block["hasty"] = [YES if hasty else NO for hasty in block["hasty"]]
        yield block | {"trial": block["order"]}


def _raters(study: Study) -> dict[int, tuple[str, ...]]:
    raters = Rater.objects.filter(group__study=study)
    return {row[0]: row[1:] for row in raters.values_list("pk", "name", "group__name", "excluded")}


def _clips(study: Study, right: dict[str, str]) -> dict[int | None, tuple[str, ...]]:
    rows = study.clips.values_list("pk", "name", "performer", "item", "condition").iterator()
    return {None: ("",) * 5} | {row[0]: (*row[1:], right.get(row[1], "")) for row in rows}


def _looked_up(ids: Sequence[Any], rows: Mapping[Any, tuple[str, ...]], *names: str) -> Block:
    return dict(zip(names, zip(*map(rows.__getitem__, ids), strict=True), strict=True))


def _first(texts: Sequence[str], others: Sequence[str]) -> Sequence[str]:
    """In each row, the first text that is not empty."""
    return [a or b for a, b in zip(texts, others, strict=True)] if any(others) else texts


def _by_option(question: Question, block: Block) -> Block:
    """A row for each option of each answer, which says whether it was ticked."""

    def ticks(label: str) -> list[str]:
        ticked = json.loads(label or "[]")
        return [label and (YES if option in ticked else NO) for option in question.options]

    spread: Block = {"question": topics_of(question) * len(block["label"])}
    for name in ("label", "gold"):
        spread[name] = [tick for each in map(cache(ticks), block[name]) for tick in each]
    for name in block.keys() - spread.keys():
        spread[name] = [value for value in block[name] for _ in question.options]
    return spread


def _right_answers(question: Question) -> dict[str, str]:
    return {
        example["clip"]: KINDS[question.kind].label(question, example["answers"][question.name])
        for example in question.study.training + question.study.gold
        if question.name in example["answers"]
    }


def _clips_together(question: Question) -> dict[int, str]:
    """By trial, a name for all its clips, where the question is about the trial as a whole."""
    if KINDS[question.kind].compares or not question.study.compared_by:
        return {}
    names = defaultdict(set)
    slots = Slot.objects.filter(trial__votes__question=question).exclude(position=Slot.REFERENCE)
    for trial, name in slots.values_list("trial", "clip__name"):
        names[trial].add(name)
    return {trial: " + ".join(sorted(each)) for trial, each in names.items()}


def marked_passages(clip: Clip) -> list[dict[str, Any]]:
    """The passages of ratings that count: question, rater, group, and start and end in seconds."""
    votes = clip.votes.filter(
        question__kind="passage",
        revision=F("trial__revision"),
        excluded="",
        trial__rater__excluded="",
        trial__purpose__in=(Trial.Purpose.RATING, Trial.Purpose.IMPORTED),
    )
    votes = votes.exclude(trial__imported__whole=False)
    who = ("question__name", "trial__rater__name", "trial__group__name")
    return [
        {"question": question, "rater": rater, "group": group, "start": start, "end": end}
        for question, rater, group, label in votes.order_by("pk").values_list(*who, "label")
        for start, end in json.loads(label)
    ]


def vote_table(questions: Sequence[Question]) -> "pd.DataFrame":
    import pandas as pd

    columns: dict[str, list[Any]] = {name: [] for name in COLUMNS}
    for block in vote_blocks(questions):
        for column, values in zip(columns.values(), block, strict=True):
            column += values
    table = pd.DataFrame({name: pd.Series(columns.pop(name)) for name in COLUMNS}, copy=False)
    table.attrs["source"] = "The study"
    return table


def revision_of(study: Study) -> str:
    """Changes whenever the vote table may have. Read it before the table that it is to stamp."""
    edits = Study.objects.values_list("revision", flat=True).get(pk=study.pk)
    answers = Rater.objects.filter(group__study=study).aggregate(n=Sum("revision", default=0))
    return f"{edits}.{answers['n']}"
