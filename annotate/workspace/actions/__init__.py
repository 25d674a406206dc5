"""What a researcher can do to a study. Pages and the API both call these, which write the log."""
