"""What the ReAct graph's nodes are made of. It knows nothing of cities, benchmarks or providers."""
