"""Becoming a rater, coming back as the same one, and withdrawing."""

import hashlib
from itertools import count

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext

from annotate.jobs.queue import enqueue
from annotate.listening import places, recruiters
from annotate.listening.models import Rater, Tally
from annotate.listening.path import resume
from annotate.listening.standing import Standing
from annotate.listening.turns import turn
from annotate.security import new_token
from annotate.studies.models import Group, Link, Study


def consent_text(study: Study) -> str:
    with translation.override(study.language):
        return study.consent or gettext(
            "You will listen to short recordings and answer questions about them. Your answers "
            "and the time that you take are stored for research, and results may be published. "
            "No account or email address is needed. Taking part is voluntary: you can stop at any "
            "time, or withdraw and have your answers erased."
        )


def join(link: Link, *, nonce: str = "", recruiter_id: str = "") -> Standing | None:
    """The same invitation, recruiter id or nonce resumes the same rater.

    None: the study takes nobody new.
    """
    with transaction.atomic():
        # One person must not join two groups at once with the same recruiter id.
        groups = places.lock_all(link.group.study)
        group = next(each for each in groups if each.pk == link.group_id)
        recruiter_id = recruiters.checked_id(group, recruiter_id) if group.recruited else ""
        if recruiter_id:
            claim = f"recruit {recruiter_id.casefold()}"
        else:
            claim = f"invitation {link.pk}" if link.personal else f"nonce {nonce or new_token()}"
        identity = hashlib.sha256(claim.encode()).hexdigest()
        within = groups if recruiter_id else [group]
        rater = Rater.objects.filter(group__in=within, identity=identity).first()
        if rater is None:
            if group.study.state in (Study.State.DRAFT, Study.State.CLOSED):
                return None
            rater = _enrol(group, link, identity, recruiter_id)
        elif rater.link and rater.link.revoked and rater.group_id == link.group_id:
            Rater.objects.filter(pk=rater.pk).update(link=link)
    return resume(rater)


def withdraw(known: Rater) -> Standing:
    """Erase all that the rater gave. Their row stays, so that they cannot be counted twice."""
    with turn(known) as rater:
        tallies = list(rater.trials.values_list("tally", flat=True))
        rater.trials.all().delete()
        places.recount(rater.group, Tally.objects.filter(pk__in=tallies))
        kept = ("group", "name", "link", "identity", "key", "recruiter_id", "step", "revision")
        for field in Rater._meta.concrete_fields:
            if field.name not in ("id", *kept, "consent", "consented_at", "active_at"):
                setattr(rater, field.attname, field.get_default())
        rater.outcome = Rater.Outcome.WITHDREW
        rater.group.study.mark_changed()
        enqueue("forget", rater.group.study_id)
    return Standing(rater, "done")


def revoke(link: Link) -> None:
    """Nobody can use the link any more. The votes that came by it stay."""
    link.revoked = True
    link.save(update_fields=["revoked"])


@transaction.atomic
def replace_link(link: Link) -> Link:
    """Give a link a new address. A personal one keeps its rater, whom old devices lose."""
    link.token, link.revoked = new_token(), False
    link.save(update_fields=["token", "revoked"])
    if link.personal:
        link.raters.update(key=new_token())
    return link


def _enrol(group: Group, link: Link, identity: str, recruiter_id: str) -> Rater:
    now = timezone.now()
    rater = group.raters.create(
        name=_pseudonym(group),
        link=link,
        identity=identity,
        recruiter_id=recruiter_id,
        consent=consent_text(group.study),
        consented_at=now,
        active_at=now,
    )
    Rater.objects.filter(pk=rater.pk).update(circle=rater.pk)
    return rater


def _pseudonym(group: Group) -> str:
    """A name that nobody in the study has, since statistics take equal names for one person."""
    raters = Rater.objects.filter(group__study=group.study_id)
    joined = Rater.objects.filter(link__group=group).count()
    names = (f"{group.name}-{n}" for n in count(joined + 1))
    return next(name for name in names if not raters.filter(name=name).exists())
