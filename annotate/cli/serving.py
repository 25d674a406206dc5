"""What `serve` and `demo` share: choosing an address, and running the site on it."""

import ipaddress
import os
import socket
from collections.abc import Callable
from typing import Any

import click

from analysis.errors import EarpanelError
from annotate import home
from annotate.cli import processes
from annotate.cli.site import open_site, site_url


def address_options(function: Callable[..., Any]) -> Callable[..., Any]:
    host_help = "The address to listen on. 0.0.0.0 lets phones on your network in."
    function = click.option("--port", type=click.IntRange(1, 65535), default=8000)(function)
    return click.option("--host", default="127.0.0.1", show_default=True, help=host_help)(function)


def open_site_at(host: str, port: int) -> None:
    """Open the site, with its links pointing to where it is about to be served."""
    processes.check_free(_ip(host), port)
    everywhere = ipaddress.ip_address(_ip(host)).is_unspecified
    name = _network_name() if everywhere else host
    name = f"[{name}]" if ":" in name else name
    # Through the environment, since the web processes read their settings anew.
    os.environ["EARPANEL_SERVED_AS"] = "*" if everywhere else name
    open_site()
    home.remember_address(f"http://{name}:{port}")


def serve(
    host: str,
    port: int,
    *,
    web_processes: int,
    links: dict[str, str],
    workers: bool = True,
    head_start: float = 0,
) -> None:
    """Run the site and its workers, and print `links` (paths, by title) once they work.

    For the seconds of its `head_start`, the web server has the cores to itself.
    """
    from annotate.jobs.queue import queue_names

    width = max(map(len, links), default=0) + 1
    lines = [f"Earpanel is running at {site_url('/')}"]
    lines += [f"  {title + ':':{width}} {site_url(path)}" for title, path in links.items()]
    lines.append("Ctrl-C stops it.")
    with processes.workers(queue_names() if workers else [], after=head_start):
        processes.run_web(
            _ip(host),
            port,
            processes=web_processes,
            when_ready=lambda: click.echo("\n".join(lines)),
        )


def _ip(host: str) -> str:
    try:
        return host if ":" in host else socket.gethostbyname(host)
    except OSError as error:
        raise EarpanelError(f"--host: “{host}” is not an address of this machine.") from error


def _network_name() -> str:
    """The address by which phones on the same network reach this machine."""
    import psutil

    addresses = (
        address.address
        for card, status in psutil.net_if_stats().items()
        if status.isup
        for address in psutil.net_if_addrs().get(card, [])
        if address.family == socket.AF_INET and not address.address.startswith(("127.", "169.254."))
    )
    return next(addresses, "127.0.0.1")
