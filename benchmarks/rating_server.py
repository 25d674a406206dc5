"""A vote and the next clip over HTTP: the server's CPU time beside Potato's, and 500 raters."""

import os
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks import potato
from benchmarks.large_study import fill
from benchmarks.measuring import cpu_of, hardware, print_table
from benchmarks.visitor import Rater
from tests.operations.people import stored_votes
from tests.served import Site

SIZES = {176: 0, 100_000: 10}
"""Clips, and the votes that each already has."""
AT_ONCE = (1, 16)
ROUNDS = 3
VOTES, POTATO_VOTES = 160, 48
CROWD, SECONDS_BETWEEN_ANSWERS = 500, 5
ARRIVING_SECONDS, TOGETHER_SECONDS = 30, 30


def cpu_ms_a_vote(server: int, raters: Sequence[Rater | potato.Rater], votes: int) -> float:
    each = votes // len(raters)
    with ThreadPoolExecutor(len(raters)) as pool:
        list(pool.map(lambda rater: [rater.vote() for _ in range(3)], raters))
        before = cpu_of(server)
        list(pool.map(lambda rater: [rater.vote() for _ in range(each)], raters))
    return 1000 * (cpu_of(server) - before) / (each * len(raters))


def crowd(site: Site, link: str) -> list[object]:
    """A wait counts from when the answer was due, so a slow server cannot thin the load.

    Waits are kept once everyone has arrived; errors and lost votes, from the start.
    """
    start, errors = time.monotonic() + 2, []
    arrivals = start + np.random.default_rng(0).uniform(0, ARRIVING_SECONDS, CROWD)
    all_there = start + ARRIVING_SECONDS

    def rate(arrival: float) -> tuple[dict[str, str], list[float]]:
        time.sleep(max(0, arrival - time.monotonic()))
        rater, waits = Rater(site.url, link), []
        rater.fetch_sounds()
        for due in np.arange(arrival, all_there + TOGETHER_SECONDS, SECONDS_BETWEEN_ANSWERS)[1:]:
            time.sleep(max(0, due - time.monotonic()))
            try:
                rater.vote()
                if due > all_there:
                    waits.append(1000 * (time.monotonic() - due))
                rater.fetch_sounds()
            except OSError as error:
                errors.append(error)
        return rater.acknowledged, waits

    load = os.getloadavg()[0]
    with ThreadPoolExecutor(CROWD) as pool:
        answers, waits = zip(*pool.map(rate, arrivals), strict=True)
    acknowledged = {vote for each in answers for vote in each.items()}
    lost = acknowledged - set(stored_votes(site))
    percentiles = np.percentile(np.concatenate(waits), [50, 95, 99, 100]).tolist()
    return [len(acknowledged), len(errors), len(lost), *percentiles, load]


def main() -> None:
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder, sites = Path(name), {}
        for clips, votes_each in SIZES.items():
            site = stack.enter_context(Site(folder / f"site-{clips}", DATABASE_URL=""))
            sites[clips] = site, fill(site, clips, votes_each).link
            site.start()
        server, url = stack.enter_context(potato.serving(potato.write_task(folder / "peer", 176)))

        def cost(clips: int | None, raters: int) -> float:
            if clips is None:
                return cpu_ms_a_vote(
                    server, [potato.Rater(url) for _ in range(raters)], POTATO_VOTES
                )
            site, link = sites[clips]
            joined = [Rater(site.url, link) for _ in range(raters)]
            return cpu_ms_a_vote(site.process.pid, joined, VOTES)

        # The servers take turns, so that a change in the machine's pace touches them all.
        cases = [(clips, raters) for clips in (None, *SIZES) for raters in AT_ONCE]
        rounds = [{case: cost(*case) for case in cases} for _ in range(ROUNDS)]
        titles = {None: ["Potato", 176, 0]} | {n: ["Earpanel", n, n * SIZES[n]] for n in SIZES}
        print_table(
            f"CPU-ms for a vote and the next clip ({hardware()})",
            ["", "Clips", "Earlier votes", *(f"{n} at once" for n in AT_ONCE)],
            (
                [*title, *(median(each[clips, n] for each in rounds) for n in AT_ONCE)]
                for clips, title in titles.items()
            ),
        )
        print_table(
            f"{CROWD} raters who each answer every {SECONDS_BETWEEN_ANSWERS} seconds",
            [
                "Clips",
                "Votes",
                "Errors",
                "Lost",
                "Median ms",
                "p95",
                "p99",
                "Slowest",
                "Load before",
            ],
            [[max(SIZES), *crowd(*sites[max(SIZES)])]],
        )


if __name__ == "__main__":
    main()
