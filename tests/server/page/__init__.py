"""The page, in Chromium, against `thinkact serve` and a mock model. As a package, they share all three."""
