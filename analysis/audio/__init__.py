"""From a recording to its pitch, its notes and their place in a score."""
