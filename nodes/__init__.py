"""What the nodes of the graphs do."""
