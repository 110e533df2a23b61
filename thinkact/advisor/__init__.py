"""The main job: which US city to live in. A request is read as a query, ranked, checked and answered."""
