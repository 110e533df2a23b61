"""Rebuilds the shipped table from figures inside packages: `python -m thinkact.cities.builders`."""
