from tests.choir_study import choir, no_figures  # noqa: F401
