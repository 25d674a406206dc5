import pytest

from annotate.listening.joining import replace_link, revoke
from annotate.listening.models import Rater
from annotate.listening.preview import start_preview
from annotate.studies.building import set_state

EXPERTS = {"expert": {"access": "invite", "votes_per_clip": 2}}


def join(client, study, body):
    token = study.groups.get().links.first().token
    return client.post(f"/api/v1/join/{token}/", body, content_type="application/json")


@pytest.mark.parametrize("body", [{}, {"consent": False}, [], "{not json"])
def test_nobody_joins_without_consent(client, make_study, body):
    assert join(client, make_study(), body).status_code == 400
    assert not Rater.objects.exists()


def test_the_words_and_time_of_consent_are_kept(make_study, listener):
    study = make_study()
    study.consent = "I agree to sing."
    study.save()
    listener(study)
    rater = Rater.objects.get()
    assert rater.consent == "I agree to sing."
    assert rater.consented_at is not None


def test_a_shared_link_makes_a_new_rater_each_time(make_study, listener):
    study = make_study()
    assert listener(study).key != listener(study).key
    assert sorted(Rater.objects.values_list("name", flat=True)) == ["volunteer-1", "volunteer-2"]


def test_the_same_nonce_resumes_the_same_rater(make_study, listener):
    study = make_study()
    first, again = listener(study, nonce="n"), listener(study, nonce="n")
    assert (again.key, again.trials) == (first.key, first.trials)


def test_an_invitation_is_one_rater_on_every_device(make_study, listener):
    study = make_study(groups=EXPERTS)
    mine, theirs = study.groups.get().links.all()
    phone = listener(study, link=mine, nonce="phone")
    assert listener(study, link=mine, nonce="laptop").key == phone.key
    assert listener(study, link=theirs).key != phone.key


def test_a_new_rater_never_takes_an_imported_raters_name(make_study, listener):
    study = make_study()
    study.groups.get().raters.create(name="volunteer-1")
    assert Rater.objects.get(key=listener(study).key).name == "volunteer-2"


@pytest.mark.parametrize("state", ["draft", "closed"])
def test_a_study_that_is_not_open_takes_nobody(client, make_study, state):
    assert join(client, make_study(state=state), {"consent": True}).json()["state"] == "closed"
    assert not Rater.objects.exists()


def test_a_paused_study_asks_raters_to_wait(make_study, listener):
    study = make_study()
    rater = listener(study)
    set_state(study, "paused")
    rater.answer()
    assert (rater.state, rater.reply["retry_after"], rater.trials) == ("waiting", 5, [])


def test_a_revoked_link_opens_nothing(client, make_study, listener):
    study = make_study()
    rater = listener(study)
    study.groups.get().links.update(revoked=True)
    assert join(client, study, {"consent": True}).status_code == 404
    assert client.get(rater.link.get_absolute_url()).status_code == 404
    assert client.get(rater.reply["trials"][0]["clips"][0]["url"]).status_code == 404
    assert rater.client.get("/api/v1/trials/").status_code == 401


def test_nothing_that_a_rater_receives_names_a_clip(client, make_study, listener):
    rater = listener(make_study())
    page = client.get(rater.link.get_absolute_url())
    assert "In tune?" in page.text
    assert "secret" not in page.text + str(rater.reply)


def test_a_replaced_invitation_keeps_its_rater_and_shuts_out_the_old_device(make_study, listener):
    old = listener(make_study(groups=EXPERTS), "expert")
    old.answer()
    revoke(old.link)
    new = listener(None, link=replace_link(old.link))
    assert (new.reply["answered"], Rater.objects.count()) == (1, 1)
    assert old.client.get("/api/v1/trials/").status_code == 401


def test_only_the_session_that_began_a_preview_can_open_it(client, owner, rf, make_study):
    request = rf.get("/")
    request.session = owner.session
    address = start_preview(request, make_study(state="draft").groups.get())
    request.session.save()
    sound = owner.get(f"{address}api/trials/").json()["trials"][0]["clips"][0]["url"]
    assert [owner.get(url).status_code for url in (address, sound)] == [200, 200]
    statuses = [client.get(url).status_code for url in (address, sound, f"{address}api/trials/")]
    assert statuses == [302, 302, 404]
