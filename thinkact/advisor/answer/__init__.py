"""What the person gets: the details, and their Markdown."""
