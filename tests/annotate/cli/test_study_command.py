import html
import json
import re
import sys

import pandas as pd
import pytest

from tests.choir_study import write_choir
from tests.served import Site

SINGING = """
title = "Ten singers"
clips = '{folder}/audio'
clip_table = '{folder}/clips.csv'
votes = '{folder}/votes.csv'
questions = [{{ name = "tuning", prompt = "Is it good?", options = ["good", "bad"] }}]
groups.expert = {{ access = "invite", votes_per_clip = 5 }}
groups.panel = {{ votes_per_clip = 12 }}
"""


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "home")


def test_a_study_is_created_exported_and_closed_with_no_server(site, tmp_path):
    study_file = write_choir(tmp_path / "choir")
    (tmp_path / "choir" / "takes" / "broken.wav").write_text("no sound")
    created = site.run("study", "create", study_file, "--open")
    printed = json.loads(created.stdout)
    assert (printed["study"], list(printed["links"])) == ("choir", ["expert", "volunteer"])
    assert re.fullmatch(r"http://127.0.0.1:8000/join/\w{32}/", printed["links"]["volunteer"])
    assert "broken.wav: this is not audio" in created.stderr

    site.run("study", "export", "choir", "-o", tmp_path / "votes.csv")
    ours, theirs = (pd.read_csv(folder / "votes.csv") for folder in (tmp_path, study_file.parent))
    assert sorted(ours[theirs.columns].to_numpy().tolist()) == sorted(theirs.to_numpy().tolist())

    site.run("study", "state", "choir", "closed")
    assert site.value("SELECT state FROM studies_study") == "closed"
    unknown = site.run("study", "export", "quire", "-o", tmp_path / "x.csv", check=False)
    assert (unknown.returncode, unknown.stderr[-22:]) == (1, "This site has: choir.\n")


def test_real_singing_gives_the_known_table_and_claims_no_more_than_ten_singers_allow(
    site, real_data, tmp_path
):
    (tmp_path / "study.toml").write_text(SINGING.format(folder=(real_data / "singing").resolve()))
    site.create(tmp_path / "study.toml")
    site.run("study", "report", "ten-singers", "-o", tmp_path / "report.html")
    report = html.unescape((tmp_path / "report.html").read_text())
    assert re.findall(r"<b>(\d+)</b> <small>", report) == ["32", "0", "16", "32"]
    for words in (
        "Trained on expert",
        "Trained on panel",
        "The 80 clips come from 10 performers, and each is tested by a model that never heard",
        "neither model is shown to be better",
        "exact McNemar test by performer, p = 0.50",
    ):
        assert words in report
    assert "is the stricter" not in report


def test_the_web_server_starts_without_the_scientific_libraries(tmp_path):
    script = """
import sys
from annotate.cli.processes import _load_application
_load_application()
sys.exit(" ".join({"numpy", "pandas", "av", "matplotlib"} & set(sys.modules)) or 0)
"""
    site = Site(tmp_path, program=(sys.executable, "-c", script))
    site.run()
