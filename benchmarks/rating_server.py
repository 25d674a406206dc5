"""The server's CPU time for a vote and the next clip, over HTTP, beside Potato's.

python -m benchmarks.rating_server
"""

import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import psutil

from benchmarks.measuring import hardware, peer_python, print_table
from tests.served import Site
from tests.services import free_port

POTATO = "potato-annotation==2.12.1"
SMALL, LARGE = (1_000, 0), (100_000, 10)
"""Clips, and the votes that each already has."""
VOTES = 480
POTATO_VOTES = 96

Voter = Callable[[], None]


class Visitor:
    def __init__(self, url: str) -> None:
        self.url, self.headers = url, {}
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def send(self, method: str, path: str, body: Any = None, *, form: bool = False) -> bytes:
        kind = "application/x-www-form-urlencoded" if form else "application/json"
        content = None if body is None else (urlencode(body) if form else json.dumps(body)).encode()
        headers = {"Content-Type": kind, **self.headers}
        with self._opener.open(Request(self.url + path, content, headers, method=method)) as reply:
            return reply.read()


def cpu_ms_a_vote(server: int, voters: list[Voter], votes: int) -> float:
    def spent() -> float:
        main = psutil.Process(server)
        return sum(sum(each.cpu_times()[:2]) for each in (main, *main.children(recursive=True)))

    each = votes // len(voters)
    with ThreadPoolExecutor(len(voters)) as pool:
        list(pool.map(lambda vote: [vote() for _ in range(3)], voters))
        before = spent()
        list(pool.map(lambda vote: [vote() for _ in range(each)], voters))
    return 1000 * (spent() - before) / (each * len(voters))


def earpanel_voter(url: str, token: str) -> Voter:
    visitor = Visitor(url)
    reply = json.loads(visitor.send("POST", f"/api/v1/join/{token}/", {"consent": True}))
    visitor.headers["Authorization"] = f"Bearer {reply['key']}"

    def vote() -> None:
        path, body = f"/api/v1/trials/{reply['trials'][0]['id']}/", {"answers": {"tuning": "good"}}
        reply.update(json.loads(visitor.send("PUT", path, body)))

    return vote


def fill(clips: int, votes_each: int) -> None:
    """Runs inside the site: writes a study of made-up clips and votes, and prints its link."""
    from django.db import connection, transaction

    from annotate.listening.arranging import arrange
    from annotate.listening.models import Rater, Slot, Trial, Vote
    from annotate.studies.building import begin_study, publish
    from annotate.studies.definition import Definition, checked
    from annotate.studies.models import Clip

    def insert(model: Any, source: str, **columns: str) -> None:
        fields = [field for field in model._meta.concrete_fields if not field.primary_key]
        rest = [field for field in fields if field.column not in columns]
        names = ", ".join(f'"{name}"' for name in (*columns, *(field.column for field in rest)))
        picked = ", ".join([*columns.values(), *["%s"] * len(rest)])
        values = [f.get_db_prep_save(f.pre_save(model(), True), connection) for f in rest]
        statement = f"INSERT INTO {model._meta.db_table} ({names}) SELECT {picked} FROM {source}"
        connection.cursor().execute(statement, values)

    groups = {"volunteer": {"votes_per_clip": votes_each + 9}}
    definition = Definition(data={"ready_made": "tuning", "groups": groups, "simulated": True})
    study = begin_study(**checked(definition, source="benchmark"), state="open")
    group, per_rater = study.groups.get(), 1000
    made = (Clip(study=study, name=f"{n}", playable="x.mp3", duration=8) for n in range(clips))
    Clip.objects.bulk_create(made, batch_size=1000)
    arrange(study)
    raters = range(clips * votes_each // per_rater)
    Rater.objects.bulk_create(Rater(group=group, name=f"earlier-{n}") for n in raters)
    with transaction.atomic():
        blocks = clips // per_rater
        insert(
            Trial,
            f"listening_rater r JOIN listening_tally t ON t.id %% {blocks} = r.id %% {blocks}",
            token="r.id || '-' || t.id",
            **{"rater_id": "r.id", "group_id": "t.group_id", "tally_id": "t.id"},
            **{"order": "t.id", "has_place": "TRUE"},
        )
        trials = "listening_trial t JOIN listening_tally y ON y.id = t.tally_id"
        insert(Slot, trials, trial_id="t.id", clip_id="y.clip_id", token="t.token")
        answer = {"question_id": str(study.asked[0].pk), "label": "'good'"}
        insert(Vote, trials, trial_id="t.id", clip_id="y.clip_id", **answer)
        group.tallies.update(taken=votes_each)
    assert Vote.objects.count() == clips * votes_each
    publish(study)
    print(group.links.get().token)


def time_earpanel(folder: Path, size: tuple[int, int]) -> list[float]:
    repository = str(Path(__file__).parent.parent)
    with Site(folder / f"site-{size[0]}", PYTHONPATH=repository) as site:
        site.start("serve", "--no-workers")
        code = f"from benchmarks.rating_server import fill; fill{size}"
        token = site.run("django", "shell", "--no-imports", "-c", code).stdout.split()[-1]
        return [
            cpu_ms_a_vote(
                site.process.pid, [earpanel_voter(site.url, token) for _ in range(n)], VOTES
            )
            for n in (1, 16)
        ]


@contextmanager
def potato(folder: Path, clips: int) -> Iterator[tuple[int, str]]:
    rows = (json.dumps({"id": f"{n}", "text": f"clip {n}"}) for n in range(clips))
    (folder / "clips.json").write_text("\n".join(rows))
    question = {"annotation_type": "radio", "name": "q", "description": "In tune?"}
    config = {
        "annotation_task_name": "Tuning",
        "task_dir": ".",
        "output_annotation_dir": "votes",
        "data_files": ["clips.json"],
        "item_properties": {"id_key": "id", "text_key": "text"},
        "user_config": {"allow_all_users": True},
        "annotation_schemes": [question | {"labels": ["good", "bad"]}],
    }
    (folder / "config.yaml").write_text(json.dumps(config))
    port = free_port()
    program = peer_python("potato", POTATO).with_name("potato")
    words = [program, "start", "config.yaml", "--host", "127.0.0.1", "-p", str(port)]
    with (folder / "potato.log").open("w") as log:
        server = subprocess.Popen(words, cwd=folder, stdout=log, stderr=log)
    try:
        while server.poll() is None:
            with suppress(OSError):
                Visitor(f"http://127.0.0.1:{port}").send("GET", "/")
                break
            time.sleep(0.5)
        assert server.poll() is None, (folder / "potato.log").read_text()
        yield server.pid, f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()


def potato_voter(url: str) -> Voter:
    visitor = Visitor(url)
    visitor.send(
        "POST", "/register", {"email": os.urandom(6).hex(), "pass": "benchmark"}, form=True
    )

    def shown() -> str:
        page = visitor.send("GET", "/annotate").decode()
        return re.findall(r'id="instance_id"[^>]*value="([^"]*)"', page)[0]

    seen = [shown()]

    def vote() -> None:
        clip = {"instance_id": seen[-1]}
        visitor.send("POST", "/updateinstance", clip | {"annotations": {"q:good": "good"}})
        visitor.send("POST", "/annotate", clip | {"action": "next_instance"})
        seen.append(shown())
        assert seen[-1] != seen[-2]

    return vote


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with potato(folder, SMALL[0]) as (server, url):
            peer = [
                cpu_ms_a_vote(server, [potato_voter(url) for _ in range(n)], POTATO_VOTES)
                for n in (1, 16)
            ]
        rows = [["Potato", SMALL[0], 0, *peer]]
        for clips, each in (SMALL, LARGE):
            rows.append(["Earpanel", clips, clips * each, *time_earpanel(folder, (clips, each))])
    columns = ["", "Clips", "Earlier votes", "1 rater", "16 raters"]
    print_table(f"CPU-ms for a vote and the next clip ({hardware()})", columns, rows)


if __name__ == "__main__":
    main()
