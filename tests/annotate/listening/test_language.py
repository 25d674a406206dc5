import gettext
import subprocess

from django.utils.translation.template import templatize

from tests.conftest import REPOSITORY

CATALOGUE = REPOSITORY / "annotate/listening/locale/es/LC_MESSAGES"


def messages(path):
    with path.open("rb") as file:
        return gettext.GNUTranslations(file)._catalog


def test_spanish_is_complete_and_compiled(program, tmp_path):
    sources = [*(REPOSITORY / "annotate/listening").glob("*.py")]
    sources.append(REPOSITORY / "annotate/studies/ready_made.py")
    for template in (REPOSITORY / "templates/listening").glob("*.html"):
        sources.append(tmp_path / f"{template.stem}.py")
        sources[-1].write_text(templatize(template.read_text()))
    needed, compiled = tmp_path / "needed.pot", tmp_path / "django.mo"
    subprocess.run([program("xgettext"), "--from-code=UTF-8", "-o", needed, *sources], check=True)
    subprocess.run([program("msgcmp"), CATALOGUE / "django.po", needed], check=True)
    subprocess.run([program("msgfmt"), "-o", compiled, CATALOGUE / "django.po"], check=True)
    spanish = messages(CATALOGUE / "django.mo")
    assert spanish == messages(compiled)
    assert all(("#" in english) == ("#" in words) for english, words in spanish.items())
