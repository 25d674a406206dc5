"""Taking in, describing and advising on the sample's synthesised clips, through a served site."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import soundfile

from benchmarks.measuring import REPOSITORY, cpu_of, hardware, print_table, run_command
from tests.operations.people import Researcher
from tests.served import Site

REPEATS = 5


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as name,
        Site(Path(name) / "site", DATABASE_URL="", PYTHONPATH=str(REPOSITORY)) as site,
    ):
        (folder := Path(name) / "sample").mkdir()
        code = (
            "import pathlib, annotate.archive.sample as s; s.write_sample(pathlib.Path('sample'))"
        )
        site.run("django", "shell", "--no-imports", "-c", code)
        takes = sorted((folder / "audio").iterdir())
        words = *site.program, "study", "create", folder / "study.toml"
        created = run_command(*words, env=site.environment)
        rows: list[list[object]] = [["Intake, by `study create`", created.wall, created.cpu]]
        owner = Researcher(site.start().url).set_up(site)

        def settle() -> None:
            while site.rows("SELECT id FROM jobs_job WHERE state IN ('queued', 'running')"):
                time.sleep(0.05)

        def timed(title: str, work: Callable[[], object], times: int = 1) -> None:
            cpu, start = cpu_of(site.process.pid), time.perf_counter()
            for _ in range(times):
                work()
            wall = time.perf_counter() - start
            rows.append([title, wall / times, (cpu_of(site.process.pid) - cpu) / times])

        def upload() -> None:
            owner.send_study(folder / "study.toml")
            settle()

        def advise() -> None:
            owner.json("POST", advisor, files={"take": (takes[0].name, takes[0].read_bytes())})

        settle()
        timed("Intake and descriptors of an upload", upload)
        study = f"/api/v1/studies/{site.value('SELECT MAX(slug) FROM studies_study')}/"
        run = owner.finished(owner.train(study, "train"))
        opened = owner.json("PUT", f"{study}advisor/", json={"run": run["id"], "open": True})
        advisor = f"/api/v1{urlsplit(opened['url']).path}"
        owner.cookies.clear()
        timed("Advice on one clip, the first time", advise)
        timed("Advice on one clip, later", advise, REPEATS)
        seconds = sum(soundfile.info(take).duration for take in takes) / len(takes)
    title = f"{len(takes)} clips of {seconds:.1f} s ({hardware()})"
    print_table(title, ["", "Seconds", "CPU s"], rows)


if __name__ == "__main__":
    main()
