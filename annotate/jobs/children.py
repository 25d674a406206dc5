"""What a process does first when another has started it."""

import multiprocessing
import os
import signal
import threading

SPAWN = multiprocessing.get_context("spawn")


def end_with_parent() -> None:
    """Even a parent that is killed outright leaves nothing running."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def go_into_background(niceness: int) -> None:
    """Raters come first for the processor. Ctrl-C is for the parent to hear."""
    end_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(max(0, niceness - os.nice(0)))
