"""A query becomes a shortlist."""
