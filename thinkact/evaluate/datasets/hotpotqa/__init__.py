"""HotpotQA (Yang et al., 2018)."""
