"""The methods section's account of the statistics and the models that a report shows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django.utils.text import get_text_list

from analysis.audio.pitch_settings import PitchSettings
from analysis.descriptors.catalogue import look_up
from analysis.votes.wording import counted
from annotate.results.models import Report, Run
from annotate.results.records import read_record
from annotate.results.run_wording import labels_learnt
from annotate.results.viewpoint import Viewpoint
from annotate.studies.models import Study

_CONSENSUS = {
    "majority": "the majority of a group's votes; ties were reported and left out of training",
    "weighted": "the likeliest answer under a model of each rater's reliability",
    "mean": "the mean of a group's votes (the median in contingency tables)",
}
_COMPARISONS = {
    "ab": "Each group's choices were turned into Bradley-Terry scores, with 95% intervals.",
    "best-worst": "Each group's choices were turned into scores by a logit model of the best and "
    "the worst, with 95% intervals.",
    "abx": "The share of right answers on each pair was tested against guessing, one-sided and "
    "with Holm's adjustment.",
    "mushra": "A condition's score was the mean of its listeners' own means, with a 95% t interval "
    "over listeners. Conditions were compared by paired t-tests, with Holm's adjustment.",
}
_MOST_NAMED = 6


def quoted(names: Iterable[str]) -> str:
    return get_text_list([f"“{name}”" for name in names], "and")


def statistics_sentences(study: Study, reports: list[Report]) -> Iterator[str]:
    made = defaultdict(list)
    for report in reports:
        for section in report.sections:
            if "missing" not in section:
                made[section["name"]].append(section)
    if methods := {section["data"]["method"] for section in made["consensus"]}:
        labels = get_text_list([_CONSENSUS[method] for method in sorted(methods)], "or")
        yield f"Each rater counted once for a clip and question. A clip's label was {labels}."
    if made["agreement"]:
        on = " on each clip's first votes" * study.stopped_early
        yield f"Agreement{on} was measured by Krippendorff's alpha and others, with 95% intervals."
    yield from dict.fromkeys(_crossed(section["data"]) for section in made["contingency"])
    if any(section["data"]["performers"] for section in made["agreement"]):
        yield "Intervals and tests took the performer, not the clip, as the independent unit."
    for section in made["scores"]:
        if study.compared_by == "mushra" and study.comparison.get("post_screening", True):
            yield _post_screening(section)
        yield _COMPARISONS[study.compared_by]


def _crossed(found: Mapping[str, Any]) -> str:
    """It names the test whose p the finding gives."""
    ordered = found["weighted_kappa"]["value"] is not None
    means = ["Cohen's kappa", *["weighted kappa"] * ordered]
    if found["mcnemar_p"] is not None:
        means.append("an exact McNemar test")
    elif found["leaning"]:
        means.append("a sign test")
    elif found["bowker_p"] is not None:
        means.append("Bowker's test")
    sides = quoted([found["rows"], found["columns"]])
    return f"The labels of {sides} were compared by {get_text_list(means, 'and')}."


def _post_screening(section: Mapping[str, Any]) -> str:
    from analysis.trials.mushra import MOST_LAPSES, NEAR_PERFECT

    table = next(each for each in section["tables"] if each["name"] == "listeners")
    rows = [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]
    lapse = f"the hidden reference under {NEAR_PERFECT}"
    if any(row["high_anchor"] is not None for row in rows):
        lapse += f" or the 7 kHz anchor over {NEAR_PERFECT}"
    return (
        f"Post-screening left out {sum(row['fails_screening'] for row in rows):,} of "
        f"{counted(len(rows), 'listener')} for putting {lapse} on more than {MOST_LAPSES:.0%} of "
        "their items."
    )


def model_sentences(study: Study, runs: list[Run]) -> Iterator[str]:
    if not runs:
        return
    pitch = PitchSettings.from_dict(study.pitch)
    own = sum(map(bool, study.clips.values_list("pitch", flat=True)))
    but = f", except in {counted(own, 'clip')} that had other settings" * bool(own)
    yield (
        f"Descriptors were measured in the original files; the pitch of audio was tracked with "
        f"{pitch.method} between {pitch.min_hz:g} and {pitch.max_hz:g} Hz{but}."
    )
    topics = defaultdict(list)
    for run in runs:
        topics[_training(run)].append(Viewpoint.parse(run.view).topic or run.question.name)
    for training, alike in topics.items():
        yield f"For {quoted(alike)}, {training}."
    yield "Scaling and imputation were fitted inside each fold."


def _training(run: Run) -> str:
    result = read_record(run.result)
    data, recipe = result["data"], result["recipe"]
    names = recipe["descriptors"]
    if len(names) > _MOST_NAMED:
        sets = dict.fromkeys(entry.family for name in names if (entry := look_up(name)))
        names = [f"of the {'set' if len(sets) == 1 else 'sets'} {quoted(sets)}"]
    unit = data["group_by"]
    kept = f"kept each {unit}'s clips together" if unit else "did not group the clips"
    folds = f"{data['folds']}-fold cross-validation"
    if data["repeats"] > 1:
        folds = f"{data['repeats']:,} repeats of {folds}"
    return (
        f"a {recipe['classifiers'][0]} model on {counted(data['descriptors'], 'descriptor')} "
        f"({', '.join(names)}) was trained on the {labels_learnt(run, result)} of each of "
        f"{quoted(data['groups'])}, and tested against both on the same "
        f"{counted(data['clips'], 'clip')}, in {folds} that {kept} (seed {recipe['seed']})"
    )
