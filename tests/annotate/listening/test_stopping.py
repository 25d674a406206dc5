from collections import Counter

from annotate.listening.exclusion import exclude
from annotate.listening.models import Vote

CLIPS = {f"clear-{n}": {} for n in range(12)} | {f"disputed-{n}": {} for n in range(4)}


def gather(study, listener):
    raters = []
    while (rater := listener(study)).trials:
        raters.append(rater)
        while rater.trials:
            (clip,) = rater.clips
            kind, number = clip.split("-")
            side = int(number) + (len(raters) if kind == "disputed" else 0)
            rater.answer(["good", "bad"][side % 2])
    return raters


def counted():
    votes = Vote.objects.filter(excluded="", trial__rater__excluded="")
    return Counter(votes.values_list("clip__name", flat=True))


def test_clear_clips_stop_early_and_reopen_when_their_votes_are_excluded(make_study, listener):
    study = make_study(clips=CLIPS, votes_per_clip=9, more={"stopping": {"adaptive": True}})
    raters = gather(study, listener)
    votes = counted()
    assert min(votes.pop(f"disputed-{n}") for n in range(4)) > 4
    assert set(votes.values()) <= {3, 4}
    for rater in raters[:2]:
        exclude(rater.row, "a bot")
    gather(study, listener)
    assert min(counted().values()) >= 3


def test_without_the_option_every_clip_gets_all_its_votes(make_study, listener):
    gather(make_study(clips=CLIPS, votes_per_clip=5), listener)
    assert set(counted().values()) == {5}
