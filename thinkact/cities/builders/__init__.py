"""Rebuilds the shipped table from figures that published packages carry: `python -m thinkact.cities.builders`."""
