"""A GGUF model that runs in this process, with no account or key."""
