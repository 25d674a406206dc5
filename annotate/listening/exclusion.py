"""Leaving a rater's votes out of the results, and bringing them back. Nothing is deleted."""

from django.db import transaction

from analysis.errors import EarpanelError
from annotate.listening import places
from annotate.listening.models import Rater, Tally


def exclude(rater: Rater, reason: str) -> None:
    """Their places open again for other raters."""
    from analysis.votes.filtering import is_a_reason

    if not is_a_reason(reason):
        raise EarpanelError("Say why the rater is excluded: the report quotes the reason.")
    _set_reason(rater, reason.strip())


def include(rater: Rater) -> None:
    """Their votes count again, beside any that have refilled their places."""
    with transaction.atomic():
        _set_reason(rater, "")
        # Whoever was screened out may go on, and is not screened out again for the same answers.
        screened_out = Rater.objects.filter(pk=rater.pk, outcome=Rater.Outcome.SCREENED_OUT)
        screened_out.update(outcome=Rater.Outcome.UNFINISHED, pardoned=True)


@transaction.atomic
def _set_reason(rater: Rater, reason: str) -> None:
    group = places.lock(rater.group_id)
    rater.trials.filter(hold_until__isnull=False).update(hold_until=None, has_place=False)
    rater.excluded = reason
    rater.save(update_fields=["excluded"])
    places.recount(group, Tally.objects.filter(pk__in=rater.trials.values("tally")))
    group.study.mark_changed()
