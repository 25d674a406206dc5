"""Writes a small site with this release, for every later release to open whole.

    python -m tests.operations.keep_release

Its clips are synthesised and its raters are simulated. Once a release is out, its files stay as
they are.
"""

import csv
import hashlib
import io
import json
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.operations.people import Rater, Researcher, write_study
from tests.served import Site

RELEASES = Path(__file__).parent / "releases"
VOTE_COLUMNS = ("question", "group", "rater", "clip", "label", "purpose", "excluded")


def seen_by(owner, study):
    """What a researcher finds in the study, in terms that no release should change."""

    def listed(address, *keys):
        rows = owner.json("GET", f"{study}{address}")["results"]
        return sorted([row[key] for key in keys] for row in rows)

    def fingerprint(address):
        response = owner.get(f"{study}{address}")
        assert response.ok, response.text
        return hashlib.sha256(response.content).hexdigest()

    votes = owner.get(f"{study}tables/votes.csv").content.decode("utf-8-sig")
    return {
        "votes": sorted(
            ",".join(row[column] for column in VOTE_COLUMNS)
            for row in csv.DictReader(io.StringIO(votes))
        ),
        "sounds": {
            name: fingerprint(f"clips/{number}/sound/")
            for number, name in listed("clips/", "id", "clip")
        },
        "runs": [
            owner.json("GET", f"{study}runs/{number}/")["result"]["headline"]
            for (number,) in listed("runs/", "id")
        ],
        "members": listed("members/", "name", "role"),
        "links": listed("links/", "group", "joined", "answered"),
    }


def keep_release():
    RELEASES.mkdir(exist_ok=True)
    backup = RELEASES / f"{version('earpanel').split('.dev')[0]}.zip"
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder) / "home") as site:
        owner = Researcher(site.start().url).set_up(site)
        study, link = owner.open_study(write_study(Path(folder) / "study", clips=12, voted=True))
        Rater(site.url, link).join().finish()
        halfway = Rater(site.url, link).join()
        halfway.answer()
        owner.json("POST", f"{study}invitations/", json={"role": "viewer", "note": "A colleague"})
        model = owner.finished(owner.train(study, "train"))["id"]
        owner.json("PUT", f"{study}advisor/", json={"open": True, "run": model})
        owner.json("GET", f"{study}results/")  # which starts the first comparison of models
        site.finish_jobs()
        kept = {"study": study, "token": owner.token, "link": halfway.token, "nonce": halfway.nonce}
        kept |= {"key": halfway.key, "seen": seen_by(owner, study)}
        site.run("backup", backup)
    backup.with_suffix(".json").write_text(json.dumps(kept, indent=1) + "\n")
    print(f"Wrote {backup}")


if __name__ == "__main__":
    keep_release()
