"""Preparing for a match: a repertoire from the book, a check of one's own, and traps."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
