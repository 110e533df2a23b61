"""FEVER (Thorne et al., 2018)."""
