"""The table of US cities, and what is asked of it."""
