"""Setting up and driving Potato, the annotation server that the site is measured against."""

import json
import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.large_study import CLIPS_A_RATER
from benchmarks.measuring import Run, peer_python, run_command
from benchmarks.visitor import Visitor
from tests.services import free_port


def python() -> Path:
    return peer_python("potato", "potato-annotation==2.12.1")


def write_task(folder: Path, clips: int) -> Path:
    folder.mkdir()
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
    return folder


@contextmanager
def serving(task: Path) -> Iterator[tuple[int, str]]:
    """Its process's id and its address, once it has served a page."""
    port = free_port()
    url, program = f"http://127.0.0.1:{port}", python().with_name("potato")
    words = [program, "start", "config.yaml", "--host", "127.0.0.1", "-p", str(port)]
    with (task / "potato.log").open("w") as log:
        server = subprocess.Popen(words, cwd=task, stdout=log, stderr=log)
    try:
        while server.poll() is None:
            with suppress(OSError):
                Visitor(url).send("GET", "/")
                break
            time.sleep(0.02)
        assert server.poll() is None, (task / "potato.log").read_text()
        yield server.pid, url
    finally:
        server.terminate()
        server.wait()


class Rater(Visitor):
    def __init__(self, url: str) -> None:
        super().__init__(url)
        account = {"email": os.urandom(6).hex(), "pass": "benchmark"}
        self.send("POST", "/register", account, form=True)
        self.clip = self._shown()

    def vote(self) -> None:
        clip = {"instance_id": self.clip}
        self.send("POST", "/updateinstance", clip | {"annotations": {"q:good": "good"}})
        self.send("POST", "/annotate", clip | {"action": "next_instance"})
        self.clip = self._shown()
        assert self.clip != clip["instance_id"]

    def _shown(self) -> str:
        page = self.send("GET", "/annotate").decode()
        return re.findall(r'id="instance_id"[^>]*value="([^"]*)"', page)[0]


def time_export(task: Path, clips: int, votes_each: int, *, repeats: int) -> Run:
    """Each vote is stored as Potato's server stores one that comes through its API."""
    with serving(write_task(task.with_name("one-vote"), 2)) as (_, url):
        Rater(url).vote()
    (saved,) = task.with_name("one-vote").glob("votes/*/user_state.json")
    state = json.loads(saved.read_text())
    action = json.loads(saved.with_name("annotation_history.jsonl").read_text())
    for rater, first in enumerate([*range(0, clips, CLIPS_A_RATER)] * votes_each):
        rated = [str(n) for n in range(first, min(first + CLIPS_A_RATER, clips))]
        own = {"user_id": f"simulated-{rater}", "instance_id_ordering": rated}
        own |= {
            key: dict.fromkeys(rated, by_clip["0"])
            for key, by_clip in state.items()
            if key.startswith("instance_id_to_") and by_clip
        }
        history = (action | {"user_id": own["user_id"], "instance_id": clip} for clip in rated)
        (folder := task / "votes" / f"simulated-{rater}").mkdir(parents=True)
        (folder / saved.name).write_text(json.dumps(state | own))
        (folder / "annotation_history.jsonl").write_text("\n".join(map(json.dumps, history)))
    words = ["-m", "potato.export", "-c", "config.yaml", "-f", "csv", "-o", "export"]
    run = run_command(python(), *words, cwd=task, repeats=repeats)
    with (task / "export" / "annotations.csv").open() as file:
        assert sum(1 for _ in file) == clips * votes_each + 1
    return run
