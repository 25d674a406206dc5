"""A real site in its own folder and processes, driven through the `earpanel` command."""

import json
import os
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import psutil

from tests.services import PATIENCE_SECONDS, eventually, free_port, kill_all, new_database

COMMAND_SECONDS = 600


class Site:
    """Keywords are settings. Its database is of the kind that the suite runs on, unless
    DATABASE_URL is among them; an empty one means SQLite."""

    def __init__(self, home, *, program=(sys.executable, "-m", "annotate"), **settings):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("EARPANEL_", "DJANGO_", "DATABASE_URL", "PYTEST_", "AWS_"))
        }
        if "DATABASE_URL" not in settings and "EARPANEL_TEST_SERVER" in os.environ:
            settings["DATABASE_URL"] = new_database(os.environ["EARPANEL_TEST_SERVER"])
        self.home, self.program, self.port = Path(home), list(program), free_port()
        own = {"EARPANEL_HOME": str(home), "AWS_EC2_METADATA_DISABLED": "true"}
        self.environment = inherited | own | settings
        self.url = f"http://127.0.0.1:{self.port}"
        self.process, self.output, self.links = None, [], {}

    def run(self, *words, check=True):
        done = subprocess.run(
            [*self.program, *map(str, words)],
            env=self.environment,
            cwd=self.home.parent,
            capture_output=True,
            text=True,
            timeout=COMMAND_SECONDS,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def create(self, study_file):
        """Opens a study, and returns what `study create` printed."""
        return json.loads(self.run("study", "create", study_file, "--open").stdout)

    def start(self, *words):
        """Serves, and returns once the links are printed; they are in `links`, by title."""
        words = [*(words or ["serve"]), "--port", self.port]
        return self._keep_running(words, announcing="Earpanel is running")

    def start_worker(self, *words):
        return self._keep_running(["worker", *words], announcing="Working.")

    def _keep_running(self, words, *, announcing):
        self.process = subprocess.Popen(
            [*self.program, *map(str, words)],
            env=self.environment,
            cwd=self.home.parent,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.links, settled, earlier = {}, threading.Event(), len(self.output)
        threading.Thread(target=self._listen, args=(self.process, settled), daemon=True).start()
        settled.wait(COMMAND_SECONDS if "demo" in words else PATIENCE_SECONDS)
        if announcing not in "".join(self.output[earlier:]):
            self.kill()
            raise AssertionError(self.log)
        return self

    def _listen(self, process, settled):
        with process.stdout:
            for line in process.stdout:
                self.output.append(line)
                if line.startswith("  ") and " http" in line and not settled.is_set():
                    title, link = line.split(":", 1)
                    self.links[title.strip()] = link.strip()
                if "Ctrl-C stops it" in line:
                    settled.set()
        settled.set()

    @property
    def log(self):
        return "".join(self.output)

    def rows(self, query):
        """Straight from its database, by none of Earpanel's code."""
        if url := self.environment.get("DATABASE_URL"):
            import psycopg

            database = psycopg.connect(url, autocommit=True)
        else:
            database = sqlite3.connect(self.home / "earpanel.sqlite3", 30, isolation_level=None)
        with closing(database):
            cursor = database.execute(query)
            return cursor.fetchall() if cursor.description else []

    def value(self, query):
        return self.rows(query)[0][0]

    def eventually(self, condition):
        return eventually(condition, tell=lambda: self.log)

    def finish_jobs(self):
        unfinished = "SELECT id FROM jobs_job WHERE state IN ('queued', 'running')"
        self.eventually(lambda: not self.rows(unfinished))

    def processes(self):
        main = psutil.Process(self.process.pid)
        return [main, *main.children(recursive=True)]

    def kill(self):
        if self.process and self.process.poll() is None:
            kill_all(self.process)

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            try:
                self.process.wait(30)
            finally:
                self.kill()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()
