"""Reading a proof: the answer to any move, and its main lines as games."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
