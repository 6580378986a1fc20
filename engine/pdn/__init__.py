"""Games in Portable Draughts Notation: a streaming reader, and a writer of PDN 3.0."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
