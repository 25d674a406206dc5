import re

from django.contrib.auth import authenticate
from django.test import Client

from annotate.accounts.models import Token
from tests.annotate.cast import PASSWORD

NEW = "quite another phrase"


def test_a_token_is_shown_once_kept_hashed_and_works_until_revoked(cast):
    secret = re.search(r"earpanel_\w+", cast.viewer.page("/account/", {"name": "laptop"}).text)[0]
    assert secret not in cast.viewer.page("/account/").text
    assert secret.removeprefix("earpanel_") not in str(list(Token.objects.values()))
    script = Client(headers={"Authorization": f"Bearer {secret}"})
    token = script.get("/api/v1/tokens/").json()["results"][0]
    assert token["name"] == "laptop"
    assert token["used_on"]
    assert cast.owner.api("delete", f"/tokens/{token['id']}/").status_code == 404
    cast.viewer.page(f"/account/tokens/{token['id']}/revoke/", {})
    assert script.get("/api/v1/tokens/").status_code == 401


def test_changing_a_password_takes_the_old_one_and_signs_other_browsers_out(cast):
    elsewhere = Client()
    elsewhere.force_login(cast.viewer.user)
    form = {"old_password": "a guess", "new_password1": NEW, "new_password2": NEW}
    cast.viewer.page("/account/password/", form)
    assert not authenticate(username="viewer", password=NEW)
    cast.viewer.page("/account/password/", form | {"old_password": PASSWORD})
    assert authenticate(username="viewer", password=NEW)
    assert (cast.viewer.page().status_code, elsewhere.get("/").status_code) == (200, 302)
