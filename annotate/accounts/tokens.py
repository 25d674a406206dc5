"""Personal tokens for the API."""

import hashlib

from django.contrib.auth.models import User
from django.utils import timezone

from annotate.accounts.models import Token
from annotate.security import new_token

# The prefix lets people and secret scanners tell a token from a rater's key.
PREFIX = "earpanel_"


def digest(secret: str) -> str:
    """A secret of 128 random bits needs neither salt nor a slow hash."""
    return hashlib.sha256(secret.encode()).hexdigest()


def issue_token(user: User, name: str) -> str:
    """The token, which cannot be shown again."""
    secret = PREFIX + new_token()
    user.tokens.create(name=name, digest=digest(secret))
    return secret


def holder_of(secret: str) -> User | None:
    tokens = Token.objects.filter(digest=digest(secret), user__is_active=True)
    if (token := tokens.select_related("user").first()) is None:
        return None
    if token.used_on != (today := timezone.localdate()):
        Token.objects.filter(pk=token.pk).update(used_on=today)
    return token.user
