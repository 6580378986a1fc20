"""Proving what a position is worth beyond the tables, and checking such proofs."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
