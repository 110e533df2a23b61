"""The nodes of the optimize graph."""
