"""Stored threads."""
