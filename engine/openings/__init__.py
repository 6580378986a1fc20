"""Where games start: the standard decks, screened random openings, users' files, and the openings' names."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
