"""Classifiers and regressors, each a function from a `Training` to a `Predictor`.

An experiment fits thousands of models to a few hundred rows, where a scikit-learn estimator
spends longer checking its input than learning. The simple learners are therefore a few lines of
NumPy, tested against scikit-learn's; the rest are scikit-learn's own.
"""
