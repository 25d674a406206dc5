"""Who may do what. The site's owner is an owner of every study."""

from django.contrib.auth.models import User
from django.db.models import F, QuerySet, Value

from annotate.studies.models import Study
from annotate.teams.models import Role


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
