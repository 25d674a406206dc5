import json

import pytest

from tests.operations.keep_release import RELEASES, seen_by
from tests.operations.people import PASSWORD, Rater, Researcher

STALE = "If nothing was released since it was written: python -m tests.operations.keep_release"


@pytest.mark.parametrize("backup", sorted(RELEASES.glob("*.zip")), ids=lambda path: path.stem)
def test_a_site_that_an_earlier_release_wrote_opens_whole(new_site, backup):
    kept, site = json.loads(backup.with_suffix(".json").read_text()), new_site()
    restored = site.run("restore", backup, check=False)
    assert restored.returncode == 0, restored.stderr + STALE
    owner = Researcher(site.start("serve", "--no-workers").url)
    assert owner.submit("/sign-in/", username="owner", password=PASSWORD).url == f"{site.url}/"
    owner.headers["Authorization"] = f"Bearer {kept['token']}"
    assert seen_by(owner, kept["study"]) == kept["seen"]

    rater = Rater(site.url, f"/join/{kept['link']}/")
    rater.nonce = kept["nonce"]
    rater.join().finish()
    assert (rater.key, len(rater.acknowledged)) == (kept["key"], len(kept["seen"]["sounds"]) - 1)


def test_a_release_is_kept():
    assert list(RELEASES.glob("*.zip"))
