import numpy as np
import pytest

from analysis.descriptor_table import describe_clips, read_descriptors
from analysis.descriptors.catalogue import catalogue
from analysis.errors import EarpanelError
from analysis.experiments import predict, train
from tests.simulated_study import study

TABLE, VOTES = study(performers=5)


def chosen(table, *wanted, clips=None):
    return list(describe_clips(table, VOTES, clips, wanted, group_by=None).descriptors)


def ours(*, scored):
    names = [entry.name for entry in catalogue() if scored or not entry.needs_score]
    values = np.random.default_rng(0).random((len(names), len(TABLE)))
    return TABLE[["clip"]].join(TABLE[[]].from_dict(dict(zip(names, values, strict=True))))


def test_a_grade_carried_beside_our_descriptors_is_never_learnt_from():
    table = ours(scored=False).assign(grade=range(10))
    assert "grade" not in chosen(table) + chosen(table, "all") + chosen(table, "*")
    assert chosen(table, "grade") == ["grade"]


def test_the_default_is_intonation_and_against_the_score_where_clips_have_one():
    unaided, scored = chosen(ours(scored=False)), chosen(ours(scored=True))
    assert {"note_error", "grid_focus"} < set(unaided)
    assert not {"reference_hz", "N1", "outline_1"} & set(unaided)
    assert [name for name in scored if not name.startswith("score_")] == ["S1"]
    partly = ours(scored=True)
    partly.loc[:4, [entry.name for entry in catalogue() if entry.needs_score]] = np.nan
    assert chosen(partly) == unaided


def test_a_users_own_numbers_are_all_used_but_for_the_clip_tables():
    table = TABLE.assign(age=range(10), label=range(10))
    assert chosen(table, clips=table[["clip", "age"]]) == ["pitch", "tone", "noise_1", "noise_2"]


def test_sets_patterns_and_names_can_be_mixed():
    assert chosen(ours(scored=False), "N1", "outline_[12]") == ["N1", "outline_1", "outline_2"]
    assert len(chosen(ours(scored=False), "tuning")) == 16
    with pytest.raises(EarpanelError, match="No descriptor in the table fits “pich”"):
        chosen(TABLE, "pich")


def test_clips_named_by_their_files_meet_their_votes():
    table = TABLE.assign(clip=TABLE["clip"] + ".wav")
    described = describe_clips(table, VOTES, None, (), group_by=None)
    assert list(described.descriptors.index) == list(VOTES.clips)


def test_a_mistyped_number_is_an_error_and_does_not_hide_its_column(tmp_path):
    table = TABLE.astype(object)
    table.loc[3, "tone"] = "0.2x"
    table.to_csv(tmp_path / "d.csv", index=False)
    with pytest.raises(EarpanelError, match=r"line 5.*0\.2x"):
        read_descriptors(tmp_path / "d.csv")


def test_retyped_headings_are_still_ours(tmp_path):
    table = ours(scored=False).assign(grade=range(10))
    retyped = table.rename(columns=lambda name: name.replace("_", " ").title())
    retyped.to_csv(tmp_path / "d.csv", index=False)
    assert chosen(read_descriptors(tmp_path / "d.csv")) == chosen(table)


def test_metadata_beside_our_descriptors_may_mix_numbers_and_words(tmp_path):
    ours(scored=False).assign(age=[*range(9), "unknown"]).to_csv(tmp_path / "d.csv", index=False)
    assert read_descriptors(tmp_path / "d.csv")["age"].iloc[-1] == "unknown"


def test_a_column_of_formatted_numbers_is_never_dropped_in_silence(tmp_path):
    TABLE.assign(tone=TABLE["tone"].map("{:.0%}".format)).to_csv(tmp_path / "d.csv", index=False)
    table = read_descriptors(tmp_path / "d.csv")
    [note] = describe_clips(table, VOTES, None, (), group_by=None).notes
    assert note.endswith("not plain numbers: “tone”.")
    with pytest.raises(EarpanelError, match=r"d\.csv, column “tone”.*is not a number"):
        predict(train(*study(performers=8))[0], table)
