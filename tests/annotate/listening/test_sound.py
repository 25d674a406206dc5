import pytest

from tests.annotate.conftest import SOUND


@pytest.fixture
def address(make_study, listener):
    return listener(make_study()).reply["trials"][0]["clips"][0]["url"]


def test_the_sound_needs_no_header_and_reveals_nothing(client, address):
    response = client.get(address)
    assert (response.status_code, response.getvalue()) == (200, SOUND)
    assert response["Content-Type"] == "audio/mpeg"
    assert not {"ETag", "Last-Modified", "Content-Disposition"} & set(response.headers)


@pytest.mark.parametrize(
    ("header", "first", "last"),
    [("0-1", 0, 1), ("0-0", 0, 0), ("1000-", 1000, 1023), ("-4", 1020, 1023), ("9-9999", 9, 1023)],
)
def test_a_range_gets_exactly_its_bytes(client, address, header, first, last):
    response = client.get(address, headers={"Range": f"bytes={header}"})
    assert (response.status_code, response.getvalue()) == (206, SOUND[first : last + 1])
    assert response["Content-Range"] == f"bytes {first}-{last}/1024"
    assert response["Content-Length"] == str(last - first + 1)


def test_a_range_past_the_end_is_refused(client, address):
    response = client.get(address, headers={"Range": "bytes=1024-"})
    assert (response.status_code, response["Content-Range"]) == (416, "bytes */1024")


@pytest.mark.parametrize("header", ["bytes=a-b", "bytes=0-1,5-6", "lines=1-2"])
def test_any_other_range_gets_the_whole_sound(client, address, header):
    assert client.get(address, headers={"Range": header}).getvalue() == SOUND


def test_two_raters_get_different_addresses_for_one_clip(make_study, listener):
    study = make_study(clips=1)
    first, second = (listener(study).reply["trials"][0]["clips"] for _ in range(2))
    assert first != second
