"""Where a request came from, also when a proxy passed it on."""

from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from django.conf import settings
from django.http import HttpRequest


def client_of(request: HttpRequest) -> str:
    """The nearest address that is not one of our proxies; for IPv6, its household's network.

    Each proxy appends whom it heard from to X-Forwarded-For. Anything before that is the
    client's own claim, and is not believed.
    """
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    client = None
    for hop in [request.META.get("REMOTE_ADDR", ""), *reversed(forwarded)]:
        if (address := _parsed(hop)) is None:
            break
        client = address
        if not any(address in proxies for proxies in settings.PROXIES):
            break
    if isinstance(client, IPv6Address):
        return str(IPv6Network((int(client), 64), strict=False))
    return str(client)


def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
