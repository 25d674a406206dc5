"""Editing a study. Once it has votes, an edit that would change what they mean is refused."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.db import transaction

from analysis.errors import EarpanelError
from annotate.listening import places
from annotate.listening.arranging import arrange
from annotate.listening.models import Rater, Tally, Trial, Vote
from annotate.studies.batches import in_batches
from annotate.studies.building import add_group, add_missing_links
from annotate.studies.definition import Definition, checked
from annotate.studies.intake import queue_intake
from annotate.studies.models import QUESTIONNAIRES, Group, Question, Study
from annotate.studies.questions import KINDS

# These may change while a study runs, and its methods section then says so.
PROCEDURE = {
    "instructions": "the instructions",
    "listen_seconds": "how much had to be heard",
    "steps": "the volume step, headphone check or breaks",
    "eligibility": "who could take part",
    "training": "the training",
    "gold": "the gold clips",
    "quality": "the checks and screening",
    "stopping": "adaptive stopping",
}
_SOUND = ("lossless", "even_loudness")
_FIXED_BY_VOTES = {
    "lossless": "the sound's format",
    "even_loudness": "the sound's level",
    "beside": "what is shown beside the clips",
    "seed": "the seed",
    "simulated": "whether the study is simulated",
}
_DESIGN = ("within", "size", "reference", "anchors")
_MEANING = ("prompt", "kind", "options", "captions", "low", "high", "step")


def revise(study: Study, definition: Mapping[str, Any]) -> list[str]:
    """Make the study match a whole, unchecked definition, such as an edited `definition_of`.

    Questions and groups are matched by name. Returns what `arrange` does.
    """
    new = dict(checked(Definition(data=definition), source="The study"))
    with transaction.atomic():
        places.lock_all(study)
        study.refresh_from_db()
        vars(study).pop("asked", None)
        new.setdefault("seed", study.seed)
        answered = Trial.objects.filter(group__study=study, order__isnull=False)
        rated_here = answered.filter(imported=None).exists()
        if refusals := list(_refusals(study, new, rated_here)):
            raise EarpanelError("\n".join(refusals))
        sound_changes = any(new[key] != getattr(study, key) for key in _SOUND)
        if _changes_trials(study, new):
            _take_back_trials(study)
        _write_questions(study, new.pop("questions"))
        _write_groups(study, new.pop("groups"))
        if rated_here:
            new["amended"] = [
                key for key in PROCEDURE if key in study.amended or new[key] != getattr(study, key)
            ]
        vars(study).update(new)
        study.save(update_fields=list(new))
        study.mark_changed()
        Tally.objects.filter(group__study=study, settled=True).update(settled=False)
        if sound_changes:
            study.clips.update(playable="")
            Tally.objects.filter(group__study=study).update(offered=False)
            for clips in in_batches(list(study.clips.only("study"))):
                queue_intake(clips)
    vars(study).pop("asked", None)
    return arrange(study)


def _refusals(study: Study, new: dict[str, Any], rated_here: bool) -> Iterator[str]:
    yield from _question_refusals(study, {each["name"]: each for each in new["questions"]})
    yield from _group_refusals(study, new["groups"])
    yield from _questionnaire_refusals(study, new)
    answered = Trial.objects.filter(group__study=study, order__isnull=False)
    if _compared_by(new) != study.compared_by and answered.exists():
        yield "The study has votes, so its kind of trial cannot change. Make a copy of it instead."
    if rated_here:
        changed = [
            words for key, words in _FIXED_BY_VOTES.items() if new[key] != getattr(study, key)
        ]
        if study.compared_by and any(new["comparison"][k] != study.comparison[k] for k in _DESIGN):
            changed.append("which clips are compared")
        for words in changed:
            yield f"Raters have answered, so {words} cannot change. Make a copy instead."


def _question_refusals(study: Study, new: dict[str, dict[str, Any]]) -> Iterator[str]:
    for question in study.asked:
        if not question.votes.exists():
            continue
        if question.name not in new:
            yield f"“{question.name}” has votes, so it cannot be removed or renamed."
            continue
        # Imported votes were not given under this study's wording.
        heard_here = Vote.objects.filter(question=question, trial__imported=None).exists()
        keys = [key for key in _MEANING if heard_here or key not in ("prompt", "captions")]
        if changed := [key for key in keys if new[question.name][key] != getattr(question, key)]:
            yield (
                f"“{question.name}” has votes, so its {' and '.join(changed)} cannot change: they "
                "would then answer something that was never asked. Add a new question instead."
            )


def _group_refusals(study: Study, new: dict[str, dict[str, Any]]) -> Iterator[str]:
    for group in study.groups.all():
        if group.name not in new:
            if group.raters.exists():
                yield f"The group “{group.name}” has raters, so it cannot be removed or renamed."
        elif group.raters.exclude(link=None).exists():
            edited = new[group.name]
            recruited = edited["recruiter"]["kind"] != "none"
            if (edited["access"], recruited) != (group.access, group.recruited):
                yield f"Raters have joined “{group.name}”, so how they come cannot change."


def _questionnaire_refusals(study: Study, new: dict[str, Any]) -> Iterator[str]:
    raters = Rater.objects.filter(group__study=study)
    for key in QUESTIONNAIRES:
        # In the study's present language, so that a translation alone is no change.
        edited = Study(language=study.language, **{key: new[key]})
        items = {item["name"]: _asked(item) for item in edited.items_of(key)}
        for item in study.items_of(key):
            answered = raters.filter(**{f"{key}__has_key": item["name"]})
            if items.get(item["name"]) != _asked(item) and answered.exists():
                yield f"Raters have answered “{item['name']}”, so it cannot change or be removed."


def _asked(item: Mapping[str, Any]) -> list[Any]:
    return [item[key] for key in ("prompt", "kind", "options", "captions")]


def _compared_by(new: dict[str, Any]) -> str:
    return next((each["kind"] for each in new["questions"] if KINDS[each["kind"]].compares), "")


def _changes_trials(study: Study, new: dict[str, Any]) -> bool:
    """Such edits pass only before the first answer, when raters can at most hold trials."""
    return (
        _compared_by(new) != study.compared_by
        or any(new[key] != getattr(study, key) for key in (*_SOUND, "beside"))
        or (
            bool(study.compared_by)
            and any(new["comparison"][k] != study.comparison[k] for k in _DESIGN)
        )
    )


def _take_back_trials(study: Study) -> None:
    trials = Trial.objects.filter(group__study=study, order=None)
    places.give_back(trials)
    trials.delete()


def _write_questions(study: Study, questions: list[dict[str, Any]]) -> None:
    study.questions.exclude(name__in=[each["name"] for each in questions]).delete()
    for position, question in enumerate(questions):
        Question.objects.update_or_create(
            study=study, name=question["name"], defaults=question | {"position": position}
        )


def _write_groups(study: Study, groups: dict[str, dict[str, Any]]) -> None:
    study.groups.exclude(name__in=groups).delete()
    for name, settings in groups.items():
        if (group := study.groups.filter(name=name).first()) is None:
            add_group(study, name, **settings)
            continue
        invite = settings.pop("invite")
        if settings["access"] != group.access:
            group.links.all().delete()
        Group.objects.filter(pk=group.pk).update(**settings)
        group.refresh_from_db()
        add_missing_links(group, invite)
