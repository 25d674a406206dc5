"""Users' tables in (CSV, TSV, xlsx) and our tables out (CSV, TSV, xlsx, LaTeX, ARFF, JSON)."""
