"""Becoming a rater, or coming back as the same one."""

import hashlib
from itertools import count

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from annotate.listening import places
from annotate.listening.assignment import Standing, assign
from annotate.listening.models import Rater
from annotate.security import new_token
from annotate.studies.models import Group, Link, Study


def consent_text(study: Study) -> str:
    return study.consent or gettext(
        "You will listen to short recordings and answer questions about them. Your answers and "
        "the time that you take are stored for research, and results may be published. No "
        "account or email address is needed. Taking part is voluntary, and you can stop at any "
        "time."
    )


@transaction.atomic
def join(link: Link, *, nonce: str = "") -> Standing | None:
    """The same invitation or nonce resumes the same rater. None: the study takes nobody new."""
    group = places.lock(link.group_id)
    claim = f"invitation {link.pk}" if link.personal else f"nonce {nonce or new_token()}"
    identity = hashlib.sha256(claim.encode()).hexdigest()
    rater = group.raters.filter(identity=identity).first()
    if rater is None:
        if group.study.state in (Study.State.DRAFT, Study.State.CLOSED):
            return None
        rater = group.raters.create(
            name=_pseudonym(group),
            link=link,
            identity=identity,
            consent=consent_text(group.study),
            consented_at=timezone.now(),
        )
    return assign(rater)


def _pseudonym(group: Group) -> str:
    """A name that nobody in the study has, since statistics take equal names for one person."""
    raters = Rater.objects.filter(group__study=group.study_id)
    names = (f"{group.name}-{n}" for n in count(group.raters.exclude(link=None).count() + 1))
    return next(name for name in names if not raters.filter(name=name).exists())
