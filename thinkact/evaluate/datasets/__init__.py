"""Each benchmark's reader and scorer, one a file."""
