"""Whole studies in and out: study files, imports, exports and the sample study."""
