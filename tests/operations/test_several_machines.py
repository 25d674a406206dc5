"""Two web processes and two workers, each with a folder of its own, as if on four machines."""

import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from tests import services
from tests.operations.people import Rater, Researcher, acknowledged_votes, stored_votes, write_study

pytestmark = pytest.mark.services


@pytest.fixture
def shared(program, postgres):
    with (
        services.redis(program("redis-server")) as redis_url,
        services.seaweedfs(program("weed")) as (bucket, client),
    ):
        database = services.new_database(postgres)
        yield {"DATABASE_URL": database, "EARPANEL_REDIS_URL": redis_url, **bucket}, client


def test_a_study_runs_through_processes_that_share_no_folder(shared, new_site, tmp_path):
    settings, bucket = shared
    # Workers look for themselves once a lease, so here only Redis can start a job in time.
    settings |= {
        "EARPANEL_MOST_JOINS": "6",
        "EARPANEL_LEASE_SECONDS": "600",
        "EARPANEL_LOG": "info",
    }
    sites = one, two, intake, analysis = [new_site(f"machine{n}", **settings) for n in range(4)]
    starts = [
        lambda: one.start("serve", "--no-workers"),
        lambda: two.start("serve", "--no-workers"),
        lambda: intake.start_worker("--queue", "intake"),
        lambda: analysis.start_worker("--queue", "pages", "--queue", "training"),
    ]
    with ThreadPoolExecutor() as pool:  # they meet the empty database together
        list(pool.map(lambda start: start(), starts))
    queue = redis.Redis.from_url(settings["EARPANEL_REDIS_URL"])
    one.eventually(lambda: queue.scard("rq:workers") == 3)

    owner = Researcher(one.url).set_up(one)
    study, link = owner.open_study(write_study(tmp_path / "study", clips=12, voted=True))
    owner.origin = two.url
    assert "<h1" in owner.get("/account/", allow_redirects=False).text  # one key signs for both

    raters = [Rater((one, two)[n % 2].url, link).join() for n in range(6)]
    address = raters[0].standing["trials"][0]["clips"][0]["url"]
    whole = raters[0].get(address).content
    part = raters[1].get(address, headers={"Range": "bytes=100-199"})
    assert (part.status_code, part.content, len(part.content)) == (206, whole[100:200], 100)
    seventh = owner.post(f"/api/v1/join/{raters[0].token}/", json={"consent": True})
    assert seventh.status_code == 429  # though this process saw only three

    one.kill()
    for rater in raters:
        rater.origin = two.url
        rater.finish()
    for rater in raters:
        rater.standing = rater.json("GET", "/api/v1/trials/")
        rater.finish()
    assert stored_votes(two) == acknowledged_votes(raters)
    assert len(stored_votes(two)) == 12 * 3

    sections = owner.finished(f"{study}results/")["sections"]
    assert "missing" not in sections["contingency"]
    assert owner.finished(owner.train(study))["result"]["headline"]
    export = owner.json("POST", f"{study}exports/", json={"kind": "zip"})["id"]
    bundle = owner.get(owner.finished(f"{study}exports/{export}/")["url"]).content
    names = zipfile.ZipFile(io.BytesIO(bundle)).namelist()
    assert sum(name.endswith(".wav") for name in names) == 12
    assert owner.json("GET", "/health/")["status"] == "ok"
    assert "(intake) done" in intake.log
    assert "(train) done" in analysis.log
    assert not queue.pubsub_channels()  # leaving one can keep a worker from its jobs for a minute
    assert not [site.home for site in sites if (site.home / "media").exists()]

    two.finish_jobs()
    two.run("backup", tmp_path / "site.zip")
    laptop = new_site("laptop", DATABASE_URL="")
    laptop.run("restore", tmp_path / "site.zip")
    in_bucket = {each["Key"] for each in bucket.list_objects_v2(Bucket="earpanel")["Contents"]}
    media = laptop.home / "media"
    assert {str(p.relative_to(media)) for p in media.rglob("*") if p.is_file()} == in_bucket

    assert owner.delete(f"{study}?confirm=tuning").status_code == 204
    two.finish_jobs()
    assert not bucket.list_objects_v2(Bucket="earpanel").get("Contents")
    for site in (two, intake, analysis):
        site.stop()
        assert "ERROR" not in site.log


def test_work_goes_on_without_redis_and_after_the_database_drops_everyone(postgres, new_site):
    nobody_listens = f"redis://127.0.0.1:{services.free_port()}/0"
    site = new_site(DATABASE_URL=services.new_database(postgres), EARPANEL_REDIS_URL=nobody_listens)
    owner = Researcher(site.start().url).set_up(site)
    site.eventually(lambda: site.log.count("Redis is not answering") >= 3)
    site.rows(
        "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
        " WHERE datname = current_database() AND pid <> pg_backend_pid()"
    )
    slug = owner.json("POST", "/api/v1/studies/", json={"ready_made": "tuning"})["study"]
    assert owner.delete(f"/api/v1/studies/{slug}/?confirm={slug}").status_code == 204
    site.eventually(lambda: not site.rows("SELECT id FROM studies_study"))
