"""Each clip's part in its study: rated, set aside or an anchor; its reference; its item."""

from collections import defaultdict

from django.db import transaction

from analysis.errors import listed
from analysis.files.clips import clip_name, match_clips
from analysis.trials import kinds
from annotate.studies.batches import in_batches
from annotate.studies.intake import queue_intake
from annotate.studies.models import NAME_LENGTH, Clip, Study

ANCHORS = (kinds.LOW_ANCHOR, kinds.MID_ANCHOR)
_CAST = ("role", "reference_id", "item", "condition")
_SOUND = ("file_name", "original", "start", "end")


def cast(study: Study) -> list[str]:
    """Set the parts from the definition and the clip table, and return what does not fit."""
    given = study.clips.exclude(role=Clip.Role.ANCHOR)
    clips = {
        clip.name: clip
        for clip in given.only("name", "study", "performer", "metadata", "image", *_CAST)
    }
    before = {name: _part(clip) for name, clip in clips.items()}
    for clip in clips.values():
        clip.role, clip.reference_id, clip.item, clip.condition = Clip.Role.RATED, None, "", ""
    problems = _refer(study, clips) + _set_aside(study, clips) + _missing_images(study, clips)
    if study.compared_by:
        problems += _sort_into_items(study, clips)
    changed = [clip for name, clip in clips.items() if _part(clip) != before[name]]
    for batch in in_batches(changed):
        Clip.objects.bulk_update(batch, _CAST)
    if _add_anchors(study, list(clips.values())) or changed:
        study.mark_changed()
    return problems


def cell(clip: Clip, column: str) -> str:
    """What the clip table says of a clip in that column, in any letter case."""
    row = {"performer": clip.performer, **clip.metadata}
    return next((str(v) for key, v in row.items() if key.casefold() == column.casefold()), "")


def _part(clip: Clip) -> list[object]:
    return [getattr(clip, name) for name in _CAST]


def _refer(study: Study, clips: dict[str, Clip]) -> list[str]:
    if not (column := study.beside.get("reference")) or not clips:
        return []
    written = {name: text for name, clip in clips.items() if (text := cell(clip, column))}
    if not written:
        return [f"No clip has a reference: the clip table has nothing under “{column}”."]
    found = match_clips(written.values(), clips)
    for name, text in written.items():
        if text in found:
            reference = clips[found[text]]
            clips[name].reference_id = reference.pk
            if reference.name not in written:
                reference.role = Clip.Role.REFERENCE
    missing = sorted(set(written.values()) - found.keys())
    return [f"The reference {listed(missing)} is not among the clips."] if missing else []


def _missing_images(study: Study, clips: dict[str, Clip]) -> list[str]:
    if not (column := study.beside.get("image")) or not clips:
        return []
    if not any(cell(clip, column) for clip in clips.values()):
        return [f"No clip has an image: the clip table has nothing under “{column}”."]
    missing = sorted({cell(clip, column) for clip in clips.values() if not clip.image} - {""})
    return [f"The image {listed(missing)} has not been added."] if missing else []


def _respell_examples(study: Study, clips: dict[str, Clip]) -> None:
    """People write "Take 1.wav" for the clip "take 1"."""
    examples = study.training + study.gold
    found = match_clips([name for e in examples for name in (e["clip"], *e["against"])], clips)
    if any(written != name for written, name in found.items()):
        for example in examples:
            example["clip"] = found.get(example["clip"], example["clip"])
            example["against"] = [found.get(name, name) for name in example["against"]]
        study.save(update_fields=["training", "gold"])


def _set_aside(study: Study, clips: dict[str, Clip]) -> list[str]:
    _respell_examples(study, clips)
    problems = []
    for role, examples in ((Clip.Role.TRAINING, study.training), (Clip.Role.GOLD, study.gold)):
        names = {name for each in examples for name in (each["clip"], *each["against"])}
        for name in names & clips.keys():
            clips[name].role = role
        if missing := sorted(names - clips.keys()):
            problems.append(f"The {role} clip {listed(missing)} is not in the study.")
    return problems


def _sort_into_items(study: Study, clips: dict[str, Clip]) -> list[str]:
    column = study.comparison["within"]
    for clip in clips.values():
        clip.item, clip.condition = cell(clip, column), cell(clip, "condition")
    if study.compared_by == kinds.MUSHRA:
        return _find_references(study, clips)
    if clips and column not in ("", "item") and not any(clip.item for clip in clips.values()):
        return [f"Any clip may meet any other: the clip table has nothing under “{column}”."]
    return []


def _find_references(study: Study, clips: dict[str, Clip]) -> list[str]:
    """Without a clip table, a folder is an item and a file's name is its condition."""
    items, wanted = defaultdict(list), study.comparison["reference"]
    for clip in clips.values():
        folder, _, stem = clip.name.rpartition("/")
        clip.item, clip.condition = clip.item or folder, clip.condition or clip_name(stem)
        items[clip.item].append(clip)
    lacking = []
    for item, versions in items.items():
        found = [clip for clip in versions if clip.condition.casefold() == wanted.casefold()]
        if len(found) != 1:
            lacking.append(item)
            continue
        found[0].condition = kinds.REFERENCE
        for clip in versions:
            clip.reference_id = found[0].pk
    problem = f"The item {listed(sorted(lacking))} needs exactly one “{wanted}” version."
    return [problem] if lacking else []


@transaction.atomic
def _add_anchors(study: Study, clips: list[Clip]) -> bool:
    """An anchor is a clip of its own, which intake makes from the reference's file."""
    wanted = study.compared_by == kinds.MUSHRA and study.comparison["anchors"]
    references = [c for c in clips if wanted and c.reference_id == c.pk and c.role == c.Role.RATED]
    anchors = study.clips.filter(role=Clip.Role.ANCHOR)
    stale = anchors.exclude(reference__in=references).filter(slots=None)
    dropped, _ = Clip.objects.filter(pk__in=list(stale.values_list("pk", flat=True))).delete()
    had = {(c.item, c.condition) for c in clips} | set(anchors.values_list("item", "condition"))
    names = set(study.clips.values_list("name", flat=True)) if references else set()
    new = Clip.objects.bulk_create(
        Clip(
            study=study,
            name=name,
            role=Clip.Role.ANCHOR,
            reference=reference,
            item=reference.item,
            condition=anchor,
            performer=reference.performer,
            **{key: getattr(reference, key) for key in (*_SOUND, "image")},
        )
        for reference in references
        for anchor in ANCHORS
        if (reference.item, anchor) not in had
        and (name := f"{reference.item[: NAME_LENGTH - 20]}/{anchor}".lstrip("/")) not in names
    )
    queue_intake(new)
    return bool(new or dropped)
