"""Tools that tasks share."""
