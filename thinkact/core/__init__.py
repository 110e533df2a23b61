"""Plain types that everything may use."""
