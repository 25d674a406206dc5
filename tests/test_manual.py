"""The manual names only what exists, and its first study runs."""

import re
import shlex
import tomllib

import pytest

from annotate.cli.main import main
from tests.browser.rating import write_tones
from tests.conftest import REPOSITORY
from tests.served import Site

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").rglob("*.md"))]


def text_of(name):
    return (REPOSITORY / name).read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_and_source_files_that_a_page_names_exist(page):
    text = page.read_text(encoding="utf-8")
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
    for path in re.findall(r"`((?:analysis|annotate|static|templates|tests)/[\w/.]+)`", text):
        assert (REPOSITORY / path).exists()


def test_every_page_command_and_dependency_is_listed():
    pages = {f"docs/{page.name}" for page in (REPOSITORY / "docs").glob("*.md")}
    assert pages <= set(re.findall(r"docs/[\w-]+\.md", text_of("README.md")))
    assert set(main.list_commands(None)) <= set(re.findall(r"`(\w+)", text_of("docs/commands.md")))
    project = tomllib.loads(text_of("pyproject.toml"))["project"]
    needs = [project["dependencies"], *project["optional-dependencies"].values()]
    names = {re.match(r"[\w-]+", need)[0] for group in needs for need in group} - {"earpanel"}
    assert names <= set(re.findall(r"[\w-]+", text_of("docs/licences.md")))


def test_the_first_study_runs_as_it_is_written(tmp_path):
    blocks = re.findall(r"```(\w*)\n(.*?)```", text_of("docs/first-study.md"), re.DOTALL)
    (tmp_path / "clips.csv").write_text(dict(blocks)["csv"])
    (tmp_path / "study.toml").write_text(dict(blocks)["toml"])
    write_tones(tmp_path / "audio", ["ana-1", "ana-2", "ben-1"], 0.5)
    site = Site(tmp_path / "home")
    for line in "".join(code for language, code in blocks if language == "sh").splitlines():
        site.run(*shlex.split(line)[1:])
    assert "3 clips by 2 performers" in (tmp_path / "report.html").read_text()
    assert (tmp_path / "votes.csv").read_text().startswith("clip,rater,")
