"""What people bring to a served site, and what they do there, over real HTTP."""

import re
import secrets
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import requests
import soundfile

from tests.services import PATIENCE_SECONDS, eventually

RATE = 16_000
PASSWORD = "a password for tests"
STUDY_FILE = """
title = "{title}"
clips = "audio"
seed = 1
{more}

[[questions]]
name = "tuning"
prompt = "In tune?"
options = ["good", "bad"]

[groups.volunteer]
access = "link"
votes_per_clip = {votes_per_clip}
"""


def write_tune(path, seed):
    """Two synthesised seconds: in tune for an even seed, and out of tune for an odd one."""
    rng = np.random.default_rng(seed)
    midi = 57 + rng.permutation([0, 2, 4, 5, 7]) + rng.normal(0, 0.35 if seed % 2 else 0.02, 5)
    hz = np.repeat(440 * 2 ** ((midi - 69) / 12), int(0.4 * RATE))
    phase = 2 * np.pi * np.cumsum(hz) / RATE
    soundfile.write(path, sum(0.2 / n * np.sin(n * phase) for n in range(1, 5)), RATE)


def write_study(folder, *, clips, votes_per_clip=3, title="Tuning", voted=False):
    """`clips` is a number or names. If `voted`, simulated experts and a panel have rated them."""
    names = [f"take-{n:02}" for n in range(clips)] if isinstance(clips, int) else clips
    (folder / "audio").mkdir(parents=True)
    for seed, name in enumerate(names):
        write_tune(folder / "audio" / f"{name}.wav", seed)
    if voted:
        rows = [
            f"{name},{group}-{rater},{group},{'bad' if seed % 2 else 'good'}\n"
            for seed, name in enumerate(names)
            for group in ("expert", "panel")
            for rater in "abc"
        ]
        (folder / "votes.csv").write_text("clip,rater,group,label\n" + "".join(rows))
    more = 'votes = "votes.csv"\nsimulated = true' if voted else ""
    text = STUDY_FILE.format(title=title, votes_per_clip=votes_per_clip, more=more)
    (folder / "study.toml").write_text(text)
    return folder / "study.toml"


class Client(requests.Session):
    """Talks to one site, and ignores any proxy that the environment names."""

    def __init__(self, origin, *, verify=True):
        super().__init__()
        self.origin, self.verify, self.trust_env = origin, verify, False

    def request(self, method, url, **options):
        parts = urlsplit(url)
        path = parts.path + (f"?{parts.query}" if parts.query else "")
        return super().request(method, self.origin + path, timeout=PATIENCE_SECONDS, **options)

    def json(self, method, url, **options):
        response = self.request(method, url, **options)
        assert response.ok, (response.status_code, response.text)
        return response.json()


class Rater(Client):
    """`acknowledged` has each answer that the server said it had stored, by its trial."""

    def __init__(self, origin, link, **options):
        super().__init__(origin, **options)
        self.token, self.nonce = urlsplit(link).path.split("/")[2], secrets.token_hex(8)
        self.acknowledged, self.unsent, self.standing = {}, None, None

    def join(self):
        body = {"consent": True, "nonce": self.nonce}
        self.standing = self.json("POST", f"/api/v1/join/{self.token}/", json=body)
        self.key = self.standing["key"]
        self.headers["Authorization"] = f"Bearer {self.key}"
        return self

    def answer(self):
        """As the page does, it sends an answer again until it has been acknowledged."""
        self.unsent = self.unsent or (self.standing["trials"][0]["id"], self._opinion())
        trial, label = self.unsent
        body = {"answers": {"tuning": label}}
        self.standing = self.json("PUT", f"/api/v1/trials/{trial}/", json=body)
        self.acknowledged[trial], self.unsent = label, None

    def finish(self):
        while self.unsent or self.standing["trials"]:
            self.answer()

    def _opinion(self):
        return "bad" if len(self.acknowledged) % 3 else "good"


class Researcher(Client):
    """Signed in as in a browser, and with a token for the API."""

    def submit(self, url, *, check=True, **form):
        self.get(url)
        form["csrfmiddlewaretoken"] = self.cookies["csrftoken"]
        response = self.post(url, data=form, headers={"Origin": self.origin})
        assert response.ok or not check, response.text
        return response

    def set_up(self, site):
        """Becomes the owner of a new site."""
        (link,) = site.links.values()
        self.submit(link, username="owner", password1=PASSWORD, password2=PASSWORD)
        self.token = re.search(r"earpanel_\w{32}", self.submit("/account/", name="tests").text)[0]
        self.headers["Authorization"] = f"Bearer {self.token}"
        return self

    def finished(self, url):
        """What the address gives once its job has ended."""
        eventually(lambda: self.get(url).status_code != 202, tell=lambda: self.get(url).text)
        return self.json("GET", url)

    def send_study(self, study_file):
        """Returns the address that tells how the upload is getting on."""
        bundle = shutil.make_archive(str(study_file.parent), "zip", study_file.parent)
        sent = {"files": ("study.zip", Path(bundle).read_bytes())}
        return f"/api/v1/uploads/{self.json('POST', '/api/v1/uploads/', files=sent)['id']}/"

    def open_study(self, study_file):
        """Returns the study's address in the API, and its volunteers' link."""
        upload = self.finished(self.send_study(study_file))
        assert upload["study"], upload
        study = f"/api/v1/studies/{upload['study']}/"
        eventually(lambda: not self.json("GET", study)["clips"]["waiting"])
        self.json("PATCH", study, json={"state": "open"})
        return study, self.json("GET", f"{study}links/")["results"][0]["url"]

    def train(self, study, experiment="evaluate", groups=("expert",)):
        """Returns the address of a small run."""
        run = {"experiment": experiment, "groups": groups, "recipe": {"folds": 2, "repeats": 1}}
        return f"{study}runs/{self.json('POST', f'{study}runs/', json=run)['id']}/"


def stored_votes(site):
    """The trial and the label of every vote that was cast on the site, doubles included."""
    return sorted(
        site.rows(
            "SELECT t.token, v.label FROM listening_vote v"
            " JOIN listening_trial t ON t.id = v.trial_id WHERE t.imported_id IS NULL"
        )
    )


def acknowledged_votes(raters):
    return sorted(vote for rater in raters for vote in rater.acknowledged.items())
