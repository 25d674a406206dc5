"""Links that set a forgotten password.

Whoever makes one could use it themselves, so it must give them nothing that they lack: a study's
owner can make one only for someone whose every study they own.
"""

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from annotate.accounts.tokens import digest
from annotate.security import new_token
from annotate.teams.members import log, studies_of
from annotate.teams.models import RESET_LASTS, PasswordReset, Role


def may_reset(issuer: User, user: User) -> bool:
    """Nobody resets their own, or a stolen token or an open browser would yield the password."""
    if issuer == user or user.is_superuser or not issuer.is_active:
        return False
    if issuer.is_superuser:
        return True
    theirs = set(studies_of(user).values_list("pk", flat=True))
    owned = set(issuer.memberships.filter(role=Role.OWNER).values_list("study", flat=True))
    return bool(theirs) and theirs <= owned


@transaction.atomic
def issue_reset(user: User, *, by: User | None) -> str:
    """The link's path, which cannot be shown again. It replaces any earlier one."""
    if by and not may_reset(by, user):
        raise PermissionDenied(
            f"You can reset the password only of someone else whose every study you own. Ask the "
            f"site's owner, or have “earpanel password {user.username}” run on the server."
        )
    secret = new_token()
    PasswordReset.objects.update_or_create(
        user=user, defaults={"issuer": by, "digest": digest(secret)}
    )
    if by:
        for member in user.memberships.select_related("study"):
            log(member.study, by, f"made a link to reset the password of {user.username}")
    return reverse("reset", args=[secret])


def reset_for(secret: str) -> PasswordReset | None:
    """The issuer's right is checked again, since either of the two may have changed teams."""
    reset = PasswordReset.objects.filter(
        digest=digest(secret), created_at__gt=timezone.now() - RESET_LASTS, user__is_active=True
    ).first()
    return reset if reset and (not reset.issuer or may_reset(reset.issuer, reset.user)) else None


@transaction.atomic
def complete_reset(reset: PasswordReset, password: str) -> bool:
    """Also ends the account's sessions and tokens. False if the link has just been used."""
    used, _ = PasswordReset.objects.filter(pk=reset.pk, digest=reset.digest).delete()
    if used:
        reset.user.set_password(password)
        reset.user.save(update_fields=["password"])
        reset.user.tokens.all().delete()
    return bool(used)
