"""Keeping work that is under way from undoing a withdrawal or a deletion."""

from collections.abc import Iterator
from contextlib import contextmanager

from annotate.jobs.models import Job
from annotate.jobs.queue import enqueue


@contextmanager
def erasing_again(study_id: int) -> Iterator[None]:
    """Around work that stores copies of a study's data: an erasure that it overlaps is repeated."""
    erasures = Job.objects.filter(kind__in=("erase", "forget"), subject=study_id)
    earlier = list(erasures.exclude(state__in=Job.UNFINISHED).values_list("pk", flat=True))
    try:
        yield
    finally:
        for kind in set(erasures.exclude(pk__in=earlier).values_list("kind", flat=True)):
            enqueue(kind, study_id)
