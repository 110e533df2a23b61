"""Search and Lookup, over Wikipedia or local files."""
