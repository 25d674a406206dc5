"""Who may do what. The site's owner is an owner of every study."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet, Value

from analysis.errors import EarpanelError
from annotate.studies.models import Study
from annotate.teams.models import Invitation, Member, Role

ROLE_HELP = {
    Role.VIEWER: "sees the design, the clips and the results, and downloads them",
    Role.EDITOR: "also changes the study, hands out links and excludes raters",
    Role.OWNER: "also manages the team and can delete the study",
}


def studies_of(user: User) -> QuerySet[Study]:
    """The studies that the user can see, each with their `role` in it."""
    if user.is_superuser:
        return Study.objects.whole().annotate(role=Value(Role.OWNER.value))
    return Study.objects.whole().filter(members__user=user).annotate(role=F("members__role"))


def add_owner(study: Study, user: User) -> None:
    study.members.update_or_create(user=user, defaults={"role": Role.OWNER})


def log(study: Study, user: User, what: str) -> None:
    """`what` reads on from the user's name: "excluded volunteer-3"."""
    study.log.create(who=user.get_username(), what=what)


def a_role(role: int) -> str:
    return f"{'a' if role == Role.VIEWER else 'an'} {Role(role).label.lower()}"


@transaction.atomic
def change_role(member: Member, role: Role, *, by: User) -> None:
    if role != member.role:
        _step_down(member)
        member.role = role
        member.save(update_fields=["role"])
        log(member.study, by, f"made {member.user.username} {a_role(role)}")


@transaction.atomic
def remove(member: Member, *, by: User) -> None:
    _step_down(member)
    member.delete()
    left = member.user == by
    log(member.study, by, "left the team" if left else f"removed {member.user.username}")


def _step_down(member: Member) -> None:
    """A former owner must not come back by an invitation of their own."""
    owners = member.study.members.select_for_update().filter(role=Role.OWNER)
    if list(owners) == [member]:
        raise EarpanelError(
            f"{member.user.username} is the study's only owner. Make someone else an owner first."
        )
    member.study.invitations.filter(sender=member.user).delete()


@transaction.atomic
def invite(study: Study, role: Role, note: str = "", *, by: User) -> Invitation:
    log(study, by, f"invited {note or 'someone'} as {a_role(role)}")
    return study.invitations.create(sender=by, role=role, note=note)


@transaction.atomic
def withdraw_invitation(invitation: Invitation, *, by: User) -> None:
    invitation.delete()
    log(invitation.study, by, f"withdrew the invitation to {invitation.note or 'someone'}")


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Someone who already has that role, or a higher one, leaves the invitation unused."""
    study = invitation.study
    if studies_of(user).filter(pk=study.pk, role__gte=invitation.role).exists():  # type: ignore[misc]
        return
    used, _ = Invitation.objects.usable().filter(pk=invitation.pk).delete()
    if not used:
        raise EarpanelError("This invitation has been used. Ask for another.")
    study.members.update_or_create(user=user, defaults={"role": invitation.role})
    log(
        study, user, f"joined as {a_role(invitation.role)}, invited by {invitation.sender.username}"
    )
