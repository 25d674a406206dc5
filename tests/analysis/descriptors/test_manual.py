"""`python -m tests.analysis.descriptors.test_manual` rewrites the page's tables."""

import re
from pathlib import Path

from analysis.descriptors.catalogue import FAMILIES, catalogue
from tests.analysis.audio.made import TUNE, save_audio, save_midi, sung

PAGE = Path(__file__).parents[3] / "docs/descriptors.md"


def table(family):
    rows = ["| Name | Unit | Meaning | Better | Needs |", "|---|---|---|---|---|"]
    for entry in catalogue([family], bps=1):
        name, meaning = entry.name, entry.meaning
        if name == "outline_1":
            name, meaning = "outline_k", meaning.replace("Bin 1", "Bin k, from 1 to bps,")
        needs = "score" * entry.needs_score + "audio" * entry.needs_audio
        rows.append(f"| `{name}` | {entry.unit} | {meaning} | {entry.better or ''} | {needs} |")
    return "\n".join([f"<!-- {family} -->", *rows, "<!-- end -->"])


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)


def test_the_tables_are_the_catalogues():
    assert [family for family in FAMILIES if table(family) not in PAGE.read_text("utf-8")] == []


def test_the_examples_run(tmp_path, monkeypatch, earpanel, capsys):
    monkeypatch.chdir(tmp_path)
    save_audio(tmp_path / "takes/ana.wav", sung([60, 62, 63.5, 65, 67]))
    save_midi(tmp_path / "scores/tune.mid", Voice=TUNE[:5])
    Path("clips.csv").write_text(blocks("csv")[0])
    for line in blocks("console")[0].splitlines():
        assert earpanel(*line.split()[1:]).exit_code == 0, line
    exec("\n".join(blocks("python")), {})
    assert re.search(r"\d\d cents flat at 1\.[01] s", capsys.readouterr().out)


if __name__ == "__main__":
    pattern = re.compile(r"<!-- (\w+) -->\n.*?<!-- end -->", re.DOTALL)
    PAGE.write_text(pattern.sub(lambda found: table(found[1]), PAGE.read_text("utf-8")), "utf-8")
