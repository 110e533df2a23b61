"""Reads a request in plain words as a query, by rules, for a model too small to write the query itself.

A capable model does not use this. `read_request` is all that the rest of the advisor knows of it.
"""

from thinkact.advisor.reading.doubt import UnclearWishError, with_reply
from thinkact.advisor.reading.request import OutOfScopeError, read_request

__all__ = ["OutOfScopeError", "UnclearWishError", "read_request", "with_reply"]
