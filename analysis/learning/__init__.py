"""Models of listeners' labels: learners, folds, scores and the experiments built from them.

Callers outside `analysis` go through `analysis.experiments`, which first decides which columns
of a table are descriptors.
"""
