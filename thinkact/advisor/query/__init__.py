"""What someone wants of a city, and the language of `Cities[...]`."""
