"""A take's notes as a table, and in words."""

from dataclasses import asdict

import pandas as pd

from analysis.audio.take import Take

COLUMN_HELP = {
    "onset": "When the note starts, in seconds.",
    "offset": "When it ends, in seconds.",
    "midi": "Its pitch as a fractional MIDI number; 69 is A at 440 Hz.",
    "score_index": "The score's note that it answers, from 0; empty for an inserted note.",
    "error_cents": "Its distance from that note in the performer's key; sharp is positive.",
}
_MOST_LISTED = 20


def note_table(take: Take) -> pd.DataFrame:
    """In order of time. The last two columns of `COLUMN_HELP` need a score."""
    aligned = take.alignment
    notes = [*aligned.notes, *aligned.inserted] if aligned else take.notes
    columns = list(COLUMN_HELP)[: 3 if take.score is None else None]
    table = pd.DataFrame(map(asdict, notes), columns=columns, dtype=float)
    table = table.sort_values("onset", ignore_index=True).round({"midi": 3, "error_cents": 1})
    return table if take.score is None else table.astype({"score_index": "Int64"})


def note_sentences(take: Take) -> list[str]:
    if not take.notes:
        return ["No notes were found: nothing in it holds a pitch."]
    if (aligned := take.alignment) is None:
        return []
    direction = "below" if aligned.transposition < 0 else "above"
    sentences = [
        f"Performed {len(aligned.notes):,} of the score's {len(aligned.score):,} notes, "
        f"{abs(aligned.transposition):.2f} semitones {direction} the written pitch."
    ]
    if len(aligned.covered) < len(aligned.score):
        sentences.append(f"It covers notes {aligned.covered[0]} to {aligned.covered[-1]}.")
    if dropped := aligned.dropped:
        more = ", …" * (len(dropped) > _MOST_LISTED)
        sentences.append(f"Dropped: {', '.join(map(str, dropped[:_MOST_LISTED]))}{more}.")
    if aligned.inserted:
        sentences.append(f"Inserted notes, which have no score_index: {len(aligned.inserted):,}.")
    return sentences
