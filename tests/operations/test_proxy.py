"""HTTPS through a real nginx, with the configuration that docs/deploy.md gives."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from requests.adapters import HTTPAdapter

from tests import services
from tests.operations.people import PASSWORD, Client, Rater, Researcher, stored_votes, write_study

GUIDE = (Path(__file__).parents[2] / "docs" / "deploy.md").read_text()
# What Debian's nginx.conf would put around it, with every path inside the test's folder.
AROUND = """
daemon off; master_process off; pid nginx.pid; error_log main-error.log;
events {{ worker_connections 900; }}
http {{
    access_log main-access.log;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    {}
}}
"""


class From(HTTPAdapter):
    """Another visitor, by another of the loopback addresses."""

    def __init__(self, address):
        self.address = address
        super().__init__()

    def init_poolmanager(self, *arguments, **options):
        super().init_poolmanager(*arguments, source_address=(self.address, 0), **options)


@pytest.fixture
def proxied(program, new_site, tmp_path):
    nginx, folder = program("nginx", "/usr/sbin/nginx"), tmp_path / "nginx"
    folder.mkdir()
    request = [program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2"]
    request += ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    request += ["-keyout", "privkey.pem", "-out", "fullchain.pem"]
    subprocess.run(request, cwd=folder, check=True, capture_output=True)
    http, https = services.free_port(), services.free_port()
    origin = f"https://localhost:{https}"
    site = new_site(EARPANEL_LOG="info")
    site.home.mkdir()
    (setting,) = re.findall(r"```ini\n(EARPANEL_URL=.*\n)```", GUIDE)
    (site.home / "settings.env").write_text(setting.replace("https://listen.example.org", origin))
    (configuration,) = re.findall(r"```nginx\n(.*?)```", GUIDE, re.DOTALL)
    for written, here in {
        "listen 80": f"listen 127.0.0.1:{http}",
        "listen 443": f"listen 127.0.0.1:{https}",
        "https://listen.example.org": origin,
        "listen.example.org": "localhost",
        "/etc/ssl/earpanel": str(folder),
        "/var/log/nginx": str(folder),
        "http://127.0.0.1:8000": site.url,
    }.items():
        assert written in configuration
        configuration = configuration.replace(written, here)
    (folder / "nginx.conf").write_text(AROUND.format(configuration))
    words = [nginx, "-p", folder, "-c", "nginx.conf", "-e", "main-error.log"]
    with services.running(words, folder=folder, ready=services.listening(https)):
        yield site.start(), origin, f"http://localhost:{http}", folder


@pytest.mark.services
def test_a_class_rates_over_https_and_no_log_holds_a_token(proxied, tmp_path):
    site, origin, insecure, folder = proxied
    trusting = {"verify": str(folder / "fullchain.pem")}
    owner = Researcher(origin, **trusting).set_up(site)
    assert all(cookie.secure for cookie in owner.cookies)
    study_file = write_study(tmp_path / "study", clips=2, votes_per_clip=100)
    _, link = owner.open_study(study_file)
    assert link.startswith(f"{origin}/join/")
    assert Client(insecure).get(link, allow_redirects=False).headers["Location"] == link
    page = owner.get(f"{link}?PROLIFIC_PID=somebody", headers={"Referer": link})
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000"

    pupils = [Rater(origin, link, **trusting) for _ in range(200)]
    with ThreadPoolExecutor(len(pupils)) as pool:
        list(pool.map(Rater.join, pupils))
    rater = next(pupil for pupil in pupils if pupil.standing["trials"])
    sound = rater.standing["trials"][0]["clips"][0]["url"]
    assert sound.startswith(origin)
    first_bytes = rater.get(sound, headers={"Range": "bytes=0-1"})
    assert (first_bytes.status_code, len(first_bytes.content)) == (206, 2)
    rater.answer()
    assert stored_votes(site) == list(rater.acknowledged.items())
    for _ in range(10):  # the refusal races with nginx, which is still sending
        too_large = rater.put("/api/v1/trials/x/", data=b" " * 5 * 2**20)
        assert (too_large.status_code, "may be 4 MB" in too_large.text) == (413, True)

    def sign_in(address, password, claiming):
        visitor = Researcher(origin, **trusting)
        visitor.mount("https://", From(address))
        visitor.headers["X-Forwarded-For"] = claiming
        return visitor.submit("/sign-in/", username="owner", password=password, check=False)

    tries = [sign_in("127.0.0.2", "wrong", f"192.0.2.{n}").status_code for n in range(11)]
    assert tries == [200] * 10 + [429]
    assert sign_in("127.0.0.3", PASSWORD, "127.0.0.2").url == f"{origin}/"

    site.stop()
    assert rater.get(link).status_code == 502  # which nginx would log with the whole path
    ours = site.log.split("Ctrl-C stops it.")[1]
    assert "PUT /api/v1/trials/<slug:token>/ 200" in ours
    site.eventually(lambda: "GET /join/ 502" in (folder / "earpanel.log").read_text())
    for log in [ours, *(path.read_text() for path in folder.glob("*.log"))]:
        assert not re.search("[0-9a-f]{32}|somebody", log)


def test_the_deployment_check_passes_with_a_public_address(new_site):
    site = new_site(EARPANEL_URL="https://listen.example.org")
    done = site.run("django", "check", "--deploy", "--fail-level", "WARNING")
    assert "no issues (2 silenced)" in done.stdout


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("EARPANEL_URL", "listen.example.org/lab"),
        ("DATABASE_URL", "mysql://localhost/earpanel"),
        ("DATABASE_URL", "postgres://localhost/"),
        ("EARPANEL_REDIS_URL", "localhost/0"),
    ],
)
def test_a_setting_that_cannot_work_is_named(new_site, setting, value):
    done = new_site(**{setting: value}).run("study", "list", check=False)
    assert done.stderr.startswith("Error: A setting")
    assert f"{setting} " in done.stderr


def test_a_line_of_the_settings_file_is_used_as_written_or_refused(new_site):
    site = new_site()
    site.home.mkdir()
    (site.home / "settings.env").write_text("EARPANEL_SECRET_KEY=$hush\n", "utf-8-sig")
    assert "$hush" in site.run("django", "diffsettings").stdout

    (site.home / "settings.env").write_text("# Ours\n\nEARPANEL_SECRET_KEY = hush\n")
    refusal = site.run("study", "list", check=False).stderr
    assert "line 3 should be NAME=value" in refusal
    assert "hush" not in refusal


def test_the_guide_has_every_setting():
    source = (Path(__file__).parents[2] / "annotate" / "settings.py").read_text()
    settings = set(re.findall(r'"(EARPANEL_\w+|DATABASE_URL)"', source)) - {"EARPANEL_SERVED_AS"}
    assert len(settings) > 10
    assert {name for name in settings if f"`{name}`" not in GUIDE} == set()
