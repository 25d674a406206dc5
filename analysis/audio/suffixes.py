"""The extensions by which audio, contours and scores are known."""

AUDIO_SUFFIXES = frozenset(
    {".wav", ".wave", ".w64", ".rf64", ".bwf", ".aif", ".aiff", ".aifc", ".au", ".caf", ".flac"}
    | {".wv", ".mp3", ".mp2", ".aac", ".m4a", ".m4b", ".mp4", ".mov", ".3gp", ".amr", ".wma"}
    | {".ogg", ".oga", ".opus", ".webm", ".weba", ".mka", ".mkv"}
)
CONTOUR_SUFFIXES = frozenset({".csv", ".tsv", ".txt", ".f0", ".xlsx"})
SCORE_SUFFIXES = frozenset({".mid", ".midi", ".kar", ".xml", ".musicxml", ".mxl"})
