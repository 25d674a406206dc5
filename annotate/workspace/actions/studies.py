"""Creating, copying, editing, opening and deleting a study."""

from collections.abc import Iterator, Mapping
from typing import Any

import tomli_w
from django.contrib.auth.models import User
from django.db import transaction

from analysis.errors import EarpanelError
from analysis.votes.wording import counted
from annotate.archive import deleting, uploads
from annotate.jobs.queue import enqueue
from annotate.listening.models import Rater
from annotate.listening.revising import revise
from annotate.listening.table import standing_votes
from annotate.results.models import Run
from annotate.studies.building import begin_study, publish, set_state
from annotate.studies.definition import Definition, checked, definition_of
from annotate.studies.models import Link, Study
from annotate.teams.members import add_owner, log
from annotate.workspace.launch_check import obstacles

State = Study.State
_DONE = {
    State.DRAFT: "made the study a draft again",
    State.OPEN: "opened the study",
    State.PAUSED: "paused the study",
    State.CLOSED: "closed the study",
}
_LOGGED_CHANGES = 12
_QUOTED_LETTERS = 60
_FILE_HEADING = """\
# To bring recordings in with this file, name their folder or zip, and any tables:
# clips = "audio"
# clip_table = "clips.csv"
# votes = "votes.csv"

"""


@transaction.atomic
def create(definition: Any, *, by: User, how: str = "created the study") -> Study:
    study = begin_study(**checked(Definition(data=definition), source="The study"))
    publish(study)
    add_owner(study, by)
    log(study, by, how)
    return study


@transaction.atomic
def copy(source: Study, *, title: str, clips: bool, by: User) -> Study:
    """A draft with its own links and seed, and no votes."""
    definition = definition_of(source) | {"title": title}
    del definition["seed"]
    study = create(definition, by=by, how=f"created the study as a copy of “{source.title}”")
    if clips:
        uploads.copy_clips_later(source, study, by)
    log(source, by, f"copied the study{' and its clips' if clips else ''} as “{study.title}”")
    return study


def edit(study: Study, definition: Any, *, by: User) -> list[str]:
    """Returns what the new definition names and the clips do not supply."""
    before = definition_of(study)
    problems = revise(study, definition)
    after = definition_of(study)
    if changes := list(_changes(before, after, ())):
        more = len(changes) - _LOGGED_CHANGES
        ending = [f"and {counted(more, 'more change')}"] if more > 0 else []
        log(study, by, "; ".join(changes[:_LOGGED_CHANGES] + ending))
    if before["pitch"] != after["pitch"]:
        enqueue("describe", study.pk)
    return problems


def _changes(old: Any, new: Any, place: tuple[str, ...]) -> Iterator[str]:
    old, new = _by_name(old), _by_name(new)
    where = " > ".join(place)
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        for key in {**old, **new}:
            yield from _changes(old.get(key), new.get(key), (*place, key))
        if old.keys() == new.keys() and list(old) != list(new) and place[-1:] == ("questions",):
            yield "reordered the questions"
    elif old != new:
        if isinstance(old, Mapping) or isinstance(new, Mapping):
            yield f"{'added' if new else 'removed'} {where}"
        else:
            yield f"changed {where} from {_quoted(old)} to {_quoted(new)}"


def _by_name(value: Any) -> Any:
    if not (isinstance(value, list) and value and isinstance(value[0], Mapping)):
        return value
    return {row.get("name") or row.get("clip") or row["item"]: row for row in value}


def _quoted(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    if value is None or not text:
        return "nothing"
    return f"“{text[:_QUOTED_LETTERS]}{'…' * (len(text) > _QUOTED_LETTERS)}”"


@transaction.atomic
def change_state(study: Study, state: str, *, by: User) -> None:
    if state not in State.values:
        raise EarpanelError(f"A study is one of: {', '.join(State.values)}.")
    if state == study.state:
        return
    if state == State.OPEN and (reasons := obstacles(study)):
        raise EarpanelError("\n".join(reasons))
    if state == State.DRAFT and Rater.objects.filter(link__group__study=study).exists():
        raise EarpanelError("Raters have joined, so it cannot be a draft again. Pause it instead.")
    set_state(study, State(state))
    log(study, by, _DONE[State(state)])


def study_file(study: Study) -> str:
    return _FILE_HEADING + tomli_w.dumps(definition_of(study))


def what_would_go(study: Study) -> list[str]:
    votes = sum(standing_votes(question).count() for question in study.asked)
    raters = Rater.objects.filter(group__study=study).count()
    return [
        f"{counted(study.clips.count(), 'clip')}, with the recordings and scores",
        f"{counted(votes, 'vote')} by {counted(raters, 'rater')}, with their records of consent",
        counted(Link.objects.usable().filter(group__study=study).count(), "link"),
        counted(Run.objects.filter(question__study=study).count(), "training run"),
        "the design, the results, the exports, the advisor and the log",
    ]


def delete(study: Study, *, confirmation: str) -> None:
    """`confirmation` must be the study's name in its address."""
    if confirmation.strip() != study.slug:
        raise EarpanelError(
            f"Nothing was deleted. Confirm with “{study.slug}” to erase, for good: "
            f"{'; '.join(what_would_go(study))}."
        )
    uploads.discard(study.uploads.all())
    deleting.delete_study(study)
