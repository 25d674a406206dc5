import os
import secrets

from django.conf import settings

from annotate.operations.models import SecretKey


def adopt_secret_key() -> None:
    """Unless a key is set, use the site's own, here and in the processes that this one starts."""
    if not os.environ.get("EARPANEL_SECRET_KEY"):
        new = {"value": secrets.token_urlsafe(48)}
        key, _ = SecretKey.objects.get_or_create(pk=1, defaults=new)
        settings.SECRET_KEY = os.environ["EARPANEL_SECRET_KEY"] = key.value
