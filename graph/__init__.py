"""The graphs: wiring only, one a file."""
