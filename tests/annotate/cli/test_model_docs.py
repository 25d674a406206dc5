import re
import shlex
from pathlib import Path

import pandas as pd

from tests.conftest import REPOSITORY
from tests.sung_contours import choir, save

PAGE = (REPOSITORY / "docs" / "models.md").read_text(encoding="utf-8")


def examples(language):
    return "".join(re.findall(rf"(?s)```{language}\n(.*?)```", PAGE))


def test_the_examples_run(earpanel, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    contours, votes = choir(8)
    Path("takes").mkdir()
    for clip, contour in contours.items():
        save(contour, f"takes/{clip}.csv")
    votes[["clip"]].assign(performer=range(8)).to_csv("clips.csv", index=False)
    groups = [votes.assign(rater=group, group=group) for group in ("expert", "volunteer")]
    pd.concat(groups).to_csv("votes.csv", index=False)

    for line in examples("sh").splitlines():
        result = earpanel(*shlex.split(line)[1:])
        assert result.exit_code == 0, (line, result.stderr)
    exec(examples("python"), {})

    assert Path("advice.png").read_bytes().startswith(b"\x89PNG")
    assert "\nbad\n" in capsys.readouterr().out
