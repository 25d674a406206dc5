"""Real servers, each started on a free loopback port in a folder of its own, and stopped again."""

import os
import random
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

PATIENCE_SECONDS = 180
# Below the ports that the system gives to outgoing connections, which could take one meanwhile.
_PORTS = iter(random.SystemRandom().sample(range(12_000, 32_000), 5000))


def free_port():
    for port in _PORTS:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("no free port")


def eventually(condition, *, tell=lambda: ""):
    """Waits for something true, and returns it. The limit only ends a test that has failed."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain\n{tell()}"
        time.sleep(0.1)
    return result


def kill_all(process):
    """SIGKILL for a process that we started, and for all that it started."""
    with suppress(psutil.NoSuchProcess):
        main = psutil.Process(process.pid)
        main.suspend()  # so that it starts no more
        for each in [*main.children(recursive=True), main]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
    process.wait()


@contextmanager
def running(words, *, folder, ready, **options):
    """`ready` is called until it raises no more."""
    log = Path(folder) / "output.log"

    def answers():
        assert process.poll() is None, log.read_text()
        with suppress(Exception):
            ready()
            return True

    with log.open("a") as output:
        words = list(map(str, words))
        process = subprocess.Popen(words, cwd=folder, stdout=output, stderr=output, **options)
    try:
        eventually(answers, tell=log.read_text)
        yield process
    finally:
        if process.poll() is None:
            kill_all(process)


def listening(port):
    return lambda: socket.create_connection(("127.0.0.1", port)).close()


def postgres_programs():
    """Where the server may be: on PATH, or in Debian's folder for it."""
    return ["postgres", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin/postgres")))]


@contextmanager
def postgres(program, port=None):
    """Yields the address of its first database."""
    import psycopg

    # PostgreSQL will not run as root.
    user = {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}
    port = port or free_port()
    url = f"postgres://earpanel@127.0.0.1:{port}/postgres"
    with tempfile.TemporaryDirectory(prefix="postgres-") as folder:
        if user:
            shutil.chown(folder, "nobody")
        initdb = Path(program).resolve().with_name("initdb")
        options = ["--no-sync", "--auth=trust", "--username=earpanel", "-E", "UTF8", "--locale=C"]
        subprocess.run(
            [initdb, *options, "data"], cwd=folder, check=True, capture_output=True, **user
        )
        # The tests kill Earpanel and never the machine, so the server need not wait for the disk.
        words = [program, "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-F", "-N", 300]
        with running(
            words, folder=folder, ready=lambda: psycopg.connect(url).close(), **user
        ) as server:
            yield url
            server.send_signal(3)  # its quickest way to stop that frees its shared memory
            server.wait()


def new_database(url):
    """The address of an empty database on the same server."""
    import psycopg

    name = f"site_{secrets.token_hex(6)}"
    with psycopg.connect(url, autocommit=True) as database:
        database.execute(f"CREATE DATABASE {name}")
    return f"{url.rsplit('/', 1)[0]}/{name}"


@contextmanager
def redis(program):
    port = free_port()
    words = [program, "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with (
        tempfile.TemporaryDirectory(prefix="redis-") as folder,
        running(words, folder=folder, ready=listening(port)),
    ):
        yield f"redis://127.0.0.1:{port}/0"


@contextmanager
def seaweedfs(program):
    """Yields the settings for an empty bucket, and a client for it."""
    import boto3
    from botocore.config import Config

    ports = {
        f"{server}.{port}": free_port()
        for server in ("master", "volume", "filer", "s3")
        for port in ("port", "port.grpc")
    }
    url, key, secret = f"http://127.0.0.1:{ports['s3.port']}", "tests", secrets.token_hex(16)
    config = Config(retries={"total_max_attempts": 1}, proxies={}, read_timeout=10)
    client = boto3.Session(key, secret, region_name="us-east-1").client(
        "s3", endpoint_url=url, config=config
    )

    def takes_a_file():
        if not client.list_buckets().get("Buckets"):
            client.create_bucket(Bucket="earpanel")
        client.put_object(Bucket="earpanel", Key="first", Body=b"first")
        client.delete_object(Bucket="earpanel", Key="first")

    with tempfile.TemporaryDirectory(prefix="seaweedfs-") as folder:
        words = [program, "server", "-s3", f"-dir={folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"]
        words += [f"-{name}={port}" for name, port in ports.items()]
        words += [f"-{name}.localSocket={folder}/{name}.sock" for name in ("filer", "s3")]
        words += ["-master.telemetry=false", "-s3.port.iceberg=0", "-master.raftHashicorp"]
        words += ["-master.electionTimeout=1s", "-master.volumeSizeLimitMB=32", "-volume.max=30"]
        words += ["-volume.minFreeSpace=10MiB"]
        keys = {"AWS_ACCESS_KEY_ID": key, "AWS_SECRET_ACCESS_KEY": secret}
        with running(words, folder=folder, ready=takes_a_file, env=keys | {"HOME": folder}):
            settings = {"BUCKET": "earpanel", "URL": url, "KEY": key, "SECRET": secret}
            yield {f"EARPANEL_S3_{name}": value for name, value in settings.items()}, client
    for server in ("master", "volume", "filer", "s3"):  # it puts these here whatever it is told
        Path(f"/tmp/seaweedfs-{server}-grpc-{ports[f'{server}.port']}.sock").unlink(missing_ok=True)
