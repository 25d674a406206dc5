"""A real site in its own folder and processes, driven through the `earpanel` command."""

import json
import os
import socket
import subprocess
import sys
import threading
from pathlib import Path

import psutil

START_SECONDS = 120


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Site:
    def __init__(self, home, *, program=(sys.executable, "-m", "annotate"), **settings):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("EARPANEL_", "DJANGO_", "DATABASE_URL", "PYTEST_"))
        }
        self.home, self.program, self.port = Path(home), list(program), free_port()
        self.environment = inherited | {"EARPANEL_HOME": str(home)} | settings
        self.url = f"http://127.0.0.1:{self.port}"
        self.process, self.output, self.links = None, [], {}

    def run(self, *words, check=True):
        done = subprocess.run(
            [*self.program, *map(str, words)],
            env=self.environment,
            cwd=self.home.parent,
            capture_output=True,
            text=True,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def create(self, study_file):
        """Opens a study, and returns what `study create` printed."""
        return json.loads(self.run("study", "create", study_file, "--open").stdout)

    def start(self, *words):
        """Serves, and returns once the links are printed; they are in `links`, by title."""
        self.process = subprocess.Popen(
            [*self.program, *(words or ["serve"]), "--port", str(self.port)],
            env=self.environment,
            cwd=self.home.parent,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.links, settled = {}, threading.Event()
        threading.Thread(target=self._listen, args=(self.process, settled), daemon=True).start()
        settled.wait(START_SECONDS)
        assert "Earpanel is running" in "".join(self.output), "".join(self.output)
        return self

    def _listen(self, process, settled):
        with process.stdout:
            for line in process.stdout:
                self.output.append(line)
                if line.startswith("  ") and " http" in line:
                    title, link = line.split(":", 1)
                    self.links[title.strip()] = link.strip()
                if line.startswith("Ctrl-C"):
                    settled.set()
        settled.set()

    def processes(self):
        main = psutil.Process(self.process.pid)
        return [main, *main.children(recursive=True)]

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait(30)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()
