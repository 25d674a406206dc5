"""A study of any size, written straight into a site: synthesised clips and simulated votes.

A few clips are really synthesised, taken in and measured. The others share their sounds, and get
their descriptors with noise added. Votes arrive in random order, as they do from many raters.
"""

import json
import tempfile
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from benchmarks.measuring import REPOSITORY, run_command
from benchmarks.visitor import Visitor
from tests.served import Site

if TYPE_CHECKING:
    from annotate.studies.models import Study

SOUNDS = 6
EXPERT_VOTES = 2
"""Of each clip's votes. The rest are volunteers'."""
CLIPS_A_RATER = 200
CLIPS_A_PERFORMER = 4
BEGAN, LASTED = datetime(2026, 1, 1, tzinfo=UTC), timedelta(days=30)


@dataclass(frozen=True)
class Filled:
    """A study, and its owner's ways in."""

    slug: str
    link: str
    """The volunteers'."""
    token: str
    session: str

    def in_browser(self, site: Site) -> Visitor:
        return Visitor(site.url, Cookie=f"sessionid={self.session}")

    def in_script(self, site: Site) -> Visitor:
        return Visitor(site.url, Authorization=f"Bearer {self.token}")


def fill(site: Site, clips: int, votes_each: int, *, described: bool = False) -> Filled:
    """Each clip keeps room for a hundred more volunteers."""
    site.environment["PYTHONPATH"] = str(REPOSITORY)
    code = f"from {__name__} import write; write({clips}, {votes_each}, {described})"
    words = *site.program, "django", "shell", "--no-imports", "-c", code
    return Filled(*json.loads(run_command(*words, env=site.environment).stdout))


def write(clips: int, votes_each: int, described: bool) -> None:
    """Runs inside the site."""
    from django.conf import settings
    from django.contrib.auth.models import User
    from django.test import Client

    from annotate.accounts.tokens import issue_token
    from annotate.listening.arranging import arrange
    from annotate.teams.members import add_owner

    settings.JOB_ISOLATION = False
    random = np.random.default_rng(0)
    study = _with_a_few_clips()
    quality = _add_clips(study, clips, random, described)
    arrange(study)
    study.groups.filter(name="volunteer").update(votes_per_clip=votes_each + 100)
    if votes_each:
        _add_votes(study, "expert", EXPERT_VOTES, quality, random)
        _add_votes(study, "volunteer", votes_each - EXPERT_VOTES, quality, random)
    owner, browser = User.objects.get_or_create(username="owner", is_superuser=True)[0], Client()
    add_owner(study, owner)
    browser.force_login(owner)
    link = study.groups.get(name="volunteer").links.get().get_absolute_url()
    session = browser.cookies[settings.SESSION_COOKIE_NAME].value
    print(json.dumps([study.slug, link, issue_token(owner, "benchmark"), session]))


def _with_a_few_clips() -> "Study":
    from annotate.archive import sample
    from annotate.archive.study_file import create_and_take_in
    from annotate.jobs.models import Job

    sample.SINGERS = SOUNDS // len(sample.TUNES)
    with tempfile.TemporaryDirectory() as folder:
        study_file = sample.write_sample(Path(folder))
        study_file.write_text(sample.STUDY_FILE.replace('votes = "votes.csv"', ""))
        study = create_and_take_in(study_file, opened=True)
    Job.objects.filter(kind="describe", subject=study.pk).delete()
    return study


def _add_clips(study: "Study", count: int, random: np.random.Generator, described: bool) -> Any:
    """Returns how well each clip is sung, which its descriptors and its votes both reflect."""
    from annotate.results import measuring
    from annotate.results.models import Measurement
    from annotate.studies.models import Clip

    if described:
        measuring.measure_study(study.pk)
    measured = list(Measurement.objects.filter(clip__study=study).order_by("clip").values())
    real = list(study.clips.order_by("pk").values())
    study.clips.all().delete()
    quality, clips = random.normal(size=count), []
    for n in range(count):
        own = {"name": f"synthesised-{n:06}", "performer": f"singer-{n // CLIPS_A_PERFORMER:05}"}
        clips.append(Clip(**real[n % SOUNDS] | own | {"id": None, "intake_id": None}))
    Clip.objects.bulk_create(clips, batch_size=1000)
    copies = []
    for n, clip in enumerate(clips if described else []):
        like = measured[n % SOUNDS]
        values = {
            name: value and value * (1 + 0.1 * random.normal(quality[n] * (at % 5 == 0)))
            for at, (name, value) in enumerate(like["values"].items())
        }
        copies.append(Measurement(**like | {"clip_id": clip.pk, "values": values}))
    Measurement.objects.bulk_create(copies, batch_size=200)
    return quality


def _add_votes(
    study: "Study", name: str, each: int, quality: Any, random: np.random.Generator
) -> None:
    import pandas as pd
    from django.db import connection, transaction

    from annotate.listening.models import Rater, Slot, Trial, Vote
    from annotate.security import new_token
    from annotate.studies.batches import insert_columns

    group, panels = study.groups.get(name=name), -(-len(quality) // CLIPS_A_RATER)
    times = {"consented_at": BEGAN, "active_at": BEGAN + LASTED}
    raters = Rater.objects.bulk_create(
        Rater(group=group, name=f"simulated-{name}-{n}", **times) for n in range(each * panels)
    )
    tally_ids, clip_ids = np.array(group.tallies.order_by("clip").values_list("pk", "clip")).T
    # Each of a clip's votes is from another panel of raters, who share out the clips at random.
    clip = np.concatenate([random.permutation(len(quality)) for _ in range(each)])
    turn, place = np.divmod(np.arange(len(clip)), len(quality))
    rater = np.array([rater.pk for rater in raters])[turn * panels + place % panels]
    seconds = random.gamma(9, 1, len(clip)).round(3)
    heard = quality[clip] + random.normal(0, 0.4 if name == "expert" else 1, len(clip))
    trials = pd.DataFrame({"rater_id": rater, "tally_id": tally_ids[clip], "seconds": seconds})
    trials["order"] = trials.groupby("rater_id").cumcount() + 1
    trials["heard_seconds"], trials["token"] = (0.8 * seconds).round(3), [new_token() for _ in clip]
    trials["answered_at"] = pd.date_range(*times.values(), len(clip)).tz_localize(None).astype(str)
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA cache_size = -1000000")
    with transaction.atomic():
        insert_columns(Trial, trials.to_dict("list"), group=group, has_place=True, plays=1)
        ids = list(group.trials.order_by("pk").values_list("pk", flat=True))
        about = {"trial_id": ids, "clip_id": clip_ids[clip].tolist()}
        insert_columns(Slot, about | {"token": [new_token() for _ in ids]})
        labels = np.where(heard > 0, "good", "bad").tolist()
        insert_columns(Vote, about | {"label": labels}, question=study.asked[0])
        group.tallies.update(taken=each)
