from annotate.workspace.launch_check import check
from tests.annotate.cast import cast_of, do_jobs, text_file, tone


def said(study, level):
    return " ".join(finding.text for finding in check(study) if finding.level == level)


def test_duplicate_silent_and_broken_recordings_are_named(make_study):
    cast = cast_of(make_study(clips=0))
    assert "no clips" in said(cast.study, "stop")
    files = [tone("a.wav"), tone("b.wav"), tone("c.wav", 330), tone("hush.wav", level=0)]
    cast.editor.api("post", "uploads/", form={"files": [*files, text_file("x.wav", "no")]})
    do_jobs("upload", "intake")
    findings = cast.editor.api("get", "check/").json()["findings"]
    warnings = " ".join(each["text"] for each in findings if each["level"] == "warning")
    assert "more than once: a = b." in warnings
    assert "nothing to hear: hush." in warnings
    assert "1 file cannot be used" in warnings
    assert not said(cast.study, "stop")


def test_only_an_even_number_of_votes_on_a_choice_can_tie(make_study):
    scale = {"name": "grade", "prompt": "Good?", "kind": "scale", "options": [1, 2, 3]}
    assert "split 2 to 2" in said(make_study(votes_per_clip=4), "warning")
    assert "split" not in said(make_study(votes_per_clip=5), "warning")
    assert "split" not in said(make_study(votes_per_clip=4, questions=[scale]), "warning")


def test_a_lone_expert_needs_repeats(make_study):
    repeats = {"quality": {"repeat_every": 10}}
    assert "nothing is repeated" in said(make_study(votes_per_clip=1), "warning")
    assert "repeated" not in said(make_study(votes_per_clip=1, more=repeats), "warning")


def test_raters_and_minutes_follow_from_the_design(make_study):
    # 100 clips × 3 votes ÷ 40 a rater; 40 × (5 s + 3 s) + a minute for consent.
    study = make_study(clips=100, clips_per_rater=40)
    assert "8 raters. A rater gets up to 40 trials, which take about 7 minutes" in said(
        study, "note"
    )


def test_a_comparison_takes_as_long_as_its_clips_together(make_study):
    # 10 pairs × (2 × 5 s + 3 s) + a minute.
    study = make_study(clips=5, questions=[{"name": "q", "prompt": "Which?", "kind": "ab"}])
    assert "3 raters. A rater gets up to 10 trials, which take about 4 minutes" in said(
        study, "note"
    )


def test_too_few_personal_links_are_noticed(make_study):
    study = make_study(access="invite", invite=["Ana"])
    assert "1 working link for 3 raters" in said(study, "warning")


def test_a_gold_clip_that_is_not_there_is_named(make_study):
    study = make_study(more={"gold": [{"clip": "lost", "answers": {"tuning": "bad"}}]})
    assert "“lost” is not in the study" in said(study, "warning")


def test_repeats_count_as_trials_and_a_clip_that_lacks_its_score_is_named(make_study):
    study = make_study(more={"quality": {"repeat_every": 4}})
    assert "score" not in said(study, "note")
    study.clips.exclude(name="secret-2").update(score="tune.mid")
    assert "though other clips have one: secret-2." in said(study, "note")
    assert "up to 5 trials" in said(study, "note")
