import json
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command

from annotate.studies.models import Study
from tests.operations.keep_release import RELEASES
from tests.operations.people import Rater, acknowledged_votes, stored_votes, write_study
from tests.served import Site
from tests.services import new_database

KEPT = max(RELEASES.glob("*.zip"))
# Counts that a vote changes along with its own row, and that differ if tables are read apart.
OUT_OF_STEP = """
SELECT id FROM listening_rater r WHERE link_id IS NOT NULL AND answered <> (
    SELECT COUNT(*) FROM listening_vote v JOIN listening_trial t ON t.id = v.trial_id
    WHERE t.rater_id = r.id)
"""


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    """A site, a backup taken while people were rating on it, and the votes before and after."""
    folder = tmp_path_factory.mktemp("live")
    with Site(folder / "home", EARPANEL_JOB_THREADS="1") as site:
        study = site.create(write_study(folder, clips=6, votes_per_clip=10_000, voted=True))
        site.start("serve", "--no-workers")
        raters, done = [], threading.Event()

        def keep_rating():
            while not done.is_set():
                raters.append(Rater(site.url, study["links"]["volunteer"]).join())
                raters[-1].finish()

        with ThreadPoolExecutor() as pool:
            rating = pool.submit(keep_rating)
            try:
                site.eventually(lambda: len(raters) > 2 or rating.done())
                before = acknowledged_votes(raters[:2])
                site.run("backup", folder / "live.zip")
            finally:
                done.set()
        rating.result()
    return site, folder / "live.zip", before, acknowledged_votes(raters)


def tables_of(site):
    names = site.rows("SELECT name FROM sqlite_master WHERE type = 'table'")
    own = ("django_migrations", "operations_counter", "sqlite_sequence")
    return {
        name: [list(map(parsed, row)) for row in site.rows(f"SELECT * FROM {name} ORDER BY 1")]
        for (name,) in names
        if name not in own
    }


def parsed(cell):
    """PostgreSQL gives JSON back with its keys in another order."""
    return json.loads(cell) if isinstance(cell, str) and cell.startswith(("{", "[")) else cell


def files_of(site):
    media = site.home / "media"
    return {p.relative_to(media): p.read_bytes() for p in media.rglob("*") if p.is_file()}


def test_a_backup_taken_while_people_rate_is_of_one_moment(live, new_site):
    site, backup, before, after = live
    restored = new_site()
    restored.run("restore", backup)
    assert set(before) <= set(stored_votes(restored)) <= set(after)
    assert not restored.rows(OUT_OF_STEP)
    assert len(files_of(restored)) >= 12
    assert files_of(restored) == files_of(site)


def test_restoring_never_overwrites_a_site(live):
    site, backup, _, after = live
    refused = site.run("restore", backup, check=False)
    assert refused.returncode == 1
    assert "already has accounts or studies" in refused.stderr
    assert stored_votes(site) == after


@pytest.mark.services
def test_a_site_moves_to_postgresql_and_back_unchanged(new_site, postgres, tmp_path):
    site = new_site(DATABASE_URL="")
    site.run("restore", KEPT)
    moved = new_site("moved", DATABASE_URL=new_database(postgres))
    back = new_site("back", DATABASE_URL="")
    moved.run("study", "list")  # a site that was only opened is still empty
    for source, target in ((site, moved), (moved, back)):
        source.run("backup", tmp_path / "site.zip")
        target.run("restore", tmp_path / "site.zip")
    assert tables_of(back) == tables_of(site)
    assert files_of(back) == files_of(site)

    link = f"/join/{json.loads(KEPT.with_suffix('.json').read_text())['link']}/"
    moved.start("serve", "--no-workers")
    newcomer = Rater(moved.url, link).join()
    newcomer.finish()
    assert stored_votes(moved) == sorted([*stored_votes(site), *newcomer.acknowledged.items()])


@pytest.mark.services
def test_an_older_database_is_backed_up_before_it_is_migrated(new_site):
    applied = "SELECT app, name FROM django_migrations ORDER BY app, name"
    old, again = new_site("old"), new_site("again")
    old.run("restore", KEPT)
    newest = old.rows(applied)
    old.run("django", "migrate", "sessions", "zero")
    assert "It is kept as it was in" in old.run("study", "list").stderr
    (backup,) = (old.home / "backups").iterdir()
    assert backup.name == f"before-migration-{len(newest)}.zip"

    again.run("study", "list")
    assert "holds only the database" in again.run("restore", backup).stderr
    assert again.rows(applied) == old.rows(applied) == newest
    assert stored_votes(again) == stored_votes(old) != []


@pytest.mark.services
def test_an_upgrade_that_fails_half_way_keeps_the_backup_from_before_it(new_site):
    site = new_site()
    site.run("django", "migrate", "jobs", "zero")
    site.rows("CREATE TABLE archive_upload (in_the_way integer)")
    assert site.run("study", "list", check=False).returncode
    (backup,) = (site.home / "backups").iterdir()
    first = backup.read_bytes()
    assert site.run("study", "list", check=False).returncode
    assert backup.read_bytes() == first


def rewritten(backup, target, change):
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(target, "w") as new:
        members = {name: old.read(name) for name in old.namelist()}
        for name, content in (members | change(members)).items():
            new.writestr(name, content)
    return target


def in_manifest(**values):
    return lambda old: {"manifest.json": json.dumps(json.loads(old["manifest.json"]) | values)}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        (in_manifest(format=2), "from a later release"),
        (in_manifest(migrations=[["studies", "9999_future"]]), "from a later release"),
        (lambda old: {"tables/listening_vote.jsonl": b""}, "listening_vote should have"),
        (lambda old: {"files/../planted": b"x"}, "damaged"),
    ],
    ids=["format", "migration", "rows missing", "path"],
)
def test_a_backup_that_cannot_be_used_leaves_the_site_empty(
    make_study, listener, earpanel, tmp_path, settings, change, refusal
):
    settings.MEDIA_ROOT = tmp_path / "media"
    listener(make_study()).answer()
    assert earpanel("backup", tmp_path / "good.zip").exit_code == 0
    call_command("flush", interactive=False, inhibit_post_migrate=True)
    result = earpanel("restore", rewritten(tmp_path / "good.zip", tmp_path / "bad.zip", change))
    assert result.exit_code == 1
    assert refusal in result.stderr
    assert not Study.objects.exists()
    assert not (tmp_path / "planted").exists()


def test_a_backup_with_a_changed_byte_leaves_no_recording_behind(new_site, tmp_path):
    with zipfile.ZipFile(KEPT) as kept:
        last = kept.read([name for name in kept.namelist() if name.startswith("files/")][-1])
    (tmp_path / "bad.zip").write_bytes(KEPT.read_bytes().replace(last, last[::-1]))
    site = new_site()
    assert "it is damaged" in site.run("restore", tmp_path / "bad.zip", check=False).stderr
    assert files_of(site) == {}


def test_an_empty_database_does_not_take_over_another_sites_recordings(new_site):
    site = new_site()
    (site.home / "media/studies/1").mkdir(parents=True)
    (site.home / "media/studies/1/take.wav").write_bytes(b"sound")
    assert "The database is empty, but" in site.run("study", "list", check=False).stderr
    site.run("restore", KEPT)
    site.run("study", "list")


def test_backing_up_where_there_is_no_site_creates_none(new_site, tmp_path):
    nowhere = new_site(DATABASE_URL="")
    assert "There is no site in" in nowhere.run("backup", tmp_path / "a.zip", check=False).stderr
    assert not list(tmp_path.iterdir())
