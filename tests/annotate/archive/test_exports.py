import io
import json
import re
import shlex
import zipfile

import pandas as pd
import pytest
from django.core.files.storage import default_storage

from annotate.archive.deleting import delete_study
from annotate.archive.study_file import create_study
from annotate.archive.tables import table_chunks
from annotate.listening.exclusion import exclude, include
from annotate.listening.models import Rater, Tally, Vote
from annotate.listening.revising import revise
from annotate.results.models import Run
from annotate.results.records import result_of
from annotate.studies.definition import definition_of
from annotate.studies.models import Study
from annotate.studies.storage import folder_of
from tests.choir_study import TABLE, body, work


def prepared(client, study, kind):
    address = f"/studies/{study.slug}/exports/"
    client.post(address, {"kind": kind})
    work("export")
    return body(client.get(re.search(r'href="([^"]+)">Download the', client.get(address).text)[1]))


def test_the_report_needs_nothing_else_and_says_what_was_done(choir, owner):
    report = prepared(owner, choir, "html").decode()
    assert set(re.findall(r'(?:src|href)="(#|\w*)', report)) == {"data", "#"}
    assert "<script" not in report
    assert "<i>" not in report
    for words in (
        "This study is simulated",
        "The material was 18 clips by 18 performers",
        "The group “expert” had 3 raters (all gave their votes elsewhere)",
        "Trained on volunteer",
        "Cohen&#x27;s kappa and an exact McNemar test",
        "trained on the majority labels",
        "kept each performer&#x27;s clips together",
    ):
        assert words in report
    assert "LUFS" not in report  # nobody listened here


@pytest.mark.usefixtures("no_figures")
def test_the_zip_gives_the_same_numbers_on_files_and_rebuilds_the_study(
    choir, owner, earpanel, tmp_path, monkeypatch
):
    (tmp_path / "all.zip").write_bytes(prepared(owner, choir, "zip"))
    with zipfile.ZipFile(tmp_path / "all.zip") as bundle:
        bundle.extractall(out := tmp_path / "out")
    assert not any(b"Dr Private" in path.read_bytes() for path in out.rglob("*.*"))
    codebook = pd.read_csv(out / "codebook.csv").groupby("file")["column"].apply(list)
    for name in ("votes.csv", "raters.csv", "clips.csv", "descriptors.csv"):
        assert codebook[name] == list(pd.read_csv(out / name))

    def command(name):
        line = re.search(f"earpanel ({name} .*)", (out / "README.txt").read_text())[1]
        return json.loads(earpanel(*shlex.split(line), "--json").stdout)

    monkeypatch.chdir(out)
    report = choir.questions.get().reports.get()
    site = {section["name"]: section.get("data") for section in report.sections}
    assert command("agreement")["coefficients"] == site["agreement"]["coefficients"]
    crossed = command("contingency")
    assert (crossed["table"], crossed["cohen_kappa"]) == (TABLE, site["contingency"]["cohen_kappa"])
    assert command("compare")["matrix"] == result_of(Run.objects.get())["matrix"]

    rebuilt = create_study(tmp_path / "all.zip")
    assert definition_of(rebuilt)["questions"] == definition_of(choir)["questions"]
    for table in ("votes", "clips"):
        ours, theirs = (b"".join(table_chunks(each, table, "csv")) for each in (choir, rebuilt))
        assert sorted(theirs.splitlines()) == sorted(ours.splitlines())


def test_a_rebuilt_study_has_raters_answers_and_exclusions_that_can_be_undone(
    choir, owner, tmp_path, no_figures
):
    item = {"name": "group", "prompt": "Which choir?", "kind": "text"}
    revise(choir, definition_of(choir) | {"questionnaire": {"items": [item]}})
    Rater.objects.filter(name="simulated-expert-1").update(questionnaire={"group": "=A; B"})
    exclude(Rater.objects.get(name="simulated-volunteer-0"), "guessed")
    (tmp_path / "all.zip").write_bytes(prepared(owner, choir, "zip"))
    rebuilt = create_study(tmp_path / "all.zip")

    def state(study):
        tables = [b"".join(table_chunks(study, name, "csv")) for name in ("raters", "votes")]
        places = Tally.objects.filter(group__study=study).values_list("taken", flat=True)
        return [sorted(table.splitlines()) for table in tables], sum(places)

    assert not any("raters.csv" in note for note in rebuilt.notes)
    assert state(rebuilt) == state(choir)
    for rater in Rater.objects.filter(excluded="guessed"):
        include(rater)
    assert state(rebuilt) == state(choir)
    assert state(rebuilt)[1] == 18 * 6


def test_tables_download_and_descriptors_wait_until_they_are_measured(choir, owner):
    def get(name):
        return owner.get(f"/studies/{choir.slug}/exports/{name}")

    wide = pd.read_csv(io.BytesIO(body(get("wide.csv"))), index_col="clip")
    assert wide.shape == (18, 6)
    assert wide.loc["take01"].tolist() == ["bad"] * 3 + ["good", "bad", "good"]
    assert b"'=alto" in body(get("clips.csv"))
    assert body(get("raters.xlsx")).startswith(b"PK")
    assert "still being measured: 18" in get("descriptors.arff").text
    work("describe")
    assert body(get("descriptors.arff")).count(b"\ntake") == 18


def test_deleting_a_study_erases_its_rows_and_files_and_no_others(choir, tmp_path):
    other = create_study(tmp_path / "choir" / "study.toml")
    work("describe")
    delete_study(choir)
    assert not Study.objects.whole().exists()
    work("erase")
    assert list(Study.objects.all()) == [other]
    assert Vote.objects.count() == 18 * 6
    assert default_storage.listdir(folder_of(choir.pk))[1] == []
    assert all(default_storage.exists(clip.original) for clip in other.clips.all())
