"""schemathesis, driven by our own OpenAPI schema, against a site that the test serves."""

import json
import os
import re
import subprocess
import sys

import pytest
import tomli_w

from tests.operations.keep_release import RELEASES
from tests.operations.people import Rater, Researcher

# For a longer search than CI's, which must give the same result each time.
EXAMPLES = os.environ.get("EARPANEL_TEST_EXAMPLES", "10")
SEED = os.environ.get("EARPANEL_TEST_SEED", "1")


def configuration(kept, rater, advisor):
    """Real keys and ids, so that requests get past the gates and reach the work."""
    raters = {"Authorization": f"Bearer {rater.key}"}
    trial = rater.standing["trials"][0]["id"]
    study = {"path.slug": kept["study"].split("/")[-2], "path.number": 1, "path.report": 1}
    return {
        "headers": {"Authorization": f"Bearer {kept['token']}"},
        "generation": {"with-security-parameters": False, "database": "none"},
        "operations": [
            {"include-path-regex": "^/api/v1/studies/", "parameters": study},
            {"include-path-regex": "^/api/v1/tokens/", "parameters": {"path.number": 2}},
            {"include-path-regex": "^/api/v1/join/", "parameters": {"path.token": kept["link"]}},
            {"include-path-regex": "^/api/v1/advisor/", "parameters": {"path.token": advisor}},
            {
                "include-path-regex": "^/api/v1/(trials|steps|stop|rater)/",
                "headers": raters,
                "parameters": {"path.token": trial},
            },
        ],
    }


@pytest.mark.services
def test_no_request_that_the_schema_suggests_causes_a_server_error(new_site, tmp_path):
    backup = max(RELEASES.glob("*.zip"))
    kept = json.loads(backup.with_suffix(".json").read_text())
    site = new_site(EARPANEL_LOG="info", EARPANEL_MOST_JOINS="9999", EARPANEL_PATIENCE_SECONDS="0")
    site.run("restore", backup)
    owner = Researcher(site.start("serve", "--no-workers").url)
    owner.headers["Authorization"] = f"Bearer {kept['token']}"
    owner.get(f"{kept['study']}results/")
    schema = owner.json("GET", "/api/v1/schema/")
    (tmp_path / "schema.json").write_text(json.dumps(schema))
    advisor = owner.json("GET", f"{kept['study']}advisor/")["url"].split("/")[-2]
    rater = Rater(site.url, f"/join/{kept['link']}/").join()
    (tmp_path / "schemathesis.toml").write_text(tomli_w.dumps(configuration(kept, rater, advisor)))

    words = [sys.executable, "-m", "schemathesis.cli", "run", "schema.json", "--url", site.url]
    words += ["--checks", "not_a_server_error", "--phases", "fuzzing", "--no-shrink"]
    words += ["--seed", SEED, "--max-examples", EXAMPLES, "--suppress-health-check", "all"]
    words += ["--max-redirects", "0", "--request-timeout", "120", "--warnings", "off"]
    # What deletes comes last, so that the rest has something to work on.
    for methods in ("--exclude-method", "--include-method"):
        done = subprocess.run(
            [*words, methods, "DELETE"],
            cwd=tmp_path,
            env=os.environ | {"PYTHONHASHSEED": "0", "NO_PROXY": "127.0.0.1"},
            capture_output=True,
            text=True,
        )
        faults = "".join(line for line in site.output if " INFO " not in line)
        assert done.returncode == 0, done.stdout + done.stderr + faults

    reached = set(re.findall(r"INFO (\w+ \S+) 2\d\d", site.log))
    assert len(reached) > sum(map(len, schema["paths"].values())) / 2, reached
