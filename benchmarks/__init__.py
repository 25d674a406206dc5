"""Measurements against peers and targets. Each runs as `python -m benchmarks.NAME [DATA]`."""
