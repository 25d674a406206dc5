"""A study's votes in long form: the one table that every statistic and export takes."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from django.db.models import F, QuerySet, Sum, TextField, Value
from django.db.models.functions import Coalesce, NullIf

from annotate.listening.models import Rater, Slot, Trial, Vote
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
_CHUNK_ROWS = 5000


def standing_votes(question: Question) -> QuerySet[Vote]:
    """Those that no correction has replaced, and that are not part of an unfinished import."""
    votes = Vote.objects.filter(question=question, revision__gte=F("trial__revision"))
    return votes.exclude(trial__imported__whole=False)


def topics_of(question: Question) -> list[str]:
    """Its names in the table. One that takes several options is a yes-or-no question for each."""
    if question.kind == "several":
        return [f"{question.name}: {option}" for option in question.options]
    return [question.name]


def vote_rows(questions: Sequence[Question]) -> Iterator[tuple[Any, ...]]:
    """Rows of `COLUMNS`, a question at a time, in flat memory."""
    from analysis.votes.scale import options_text

    for question in questions:
        level, right = KINDS[question.kind].level, _right_answers(question)
        options = options_text([YES, NO] if question.kind == "several" else question.options)
        together = _clips_together(question)
        votes = (
            standing_votes(question)
            .order_by("pk")
            .values_list(
                "trial",
                "clip__name",
                "trial__rater__name",
                "trial__group__name",
                "label",
                "clip__performer",
                "trial__order",
                "trial__purpose",
                Coalesce(
                    NullIf("excluded", Value("")),
                    "trial__rater__excluded",
                    output_field=TextField(),
                ),
                "trial__seconds",
                "slot",
                "clip__item",
                "clip__condition",
                "trial__heard_seconds",
                "trial__plays",
                "trial__hasty",
            )
        )
        for trial, clip, rater, group, label, performer, order, *rest in votes.iterator(
            _CHUNK_ROWS
        ):
            purpose, excluded, seconds, slot, item, condition, heard, plays, hasty = rest
            for topic, answer, gold in _by_topic(question, label, right.get(clip, "")):
                yield (
                    *(
                        clip or together.get(trial, ""),
                        rater,
                        group,
                        topic,
                        answer,
                        performer or "",
                    ),
                    *(order, purpose, excluded, seconds, options, level, gold, question.kind),
                    *(order, slot, item or "", condition or "", heard, plays, YES if hasty else NO),
                )


def _by_topic(question: Question, label: str, right: str) -> list[tuple[str, str, str]]:
    if question.kind != "several":
        return [(question.name, label, right)]
    ticked, known = json.loads(label), json.loads(right or "[]")
    return [
        (topic, YES if option in ticked else NO, right and (YES if option in known else NO))
        for topic, option in zip(topics_of(question), question.options, strict=True)
    ]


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

    table = pd.DataFrame(vote_rows(questions), columns=COLUMNS)
    table.attrs["source"] = "The study"
    return table


def revision_of(study: Study) -> str:
    """Changes whenever the vote table may have. Read it before the table that it is to stamp."""
    edits = Study.objects.values_list("revision", flat=True).get(pk=study.pk)
    answers = Rater.objects.filter(group__study=study).aggregate(n=Sum("revision", default=0))
    return f"{edits}.{answers['n']}"
