"""The one-time link that creates a site's owner. There is no other way to sign up."""

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac


def setup_path() -> str | None:
    """Where to create the owner, or None once there is one."""
    if User.objects.exists():
        return None
    token = salted_hmac("earpanel.owner", "", algorithm="sha256").hexdigest()[:32]
    return reverse("setup", args=[token])


def opens_setup(path: str) -> bool:
    expected = setup_path()
    return expected is not None and constant_time_compare(path, expected)
