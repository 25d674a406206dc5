"""Numbers that describe a take: one module a family, and a catalogue that explains each."""
