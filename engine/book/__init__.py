"""The opening book: its file, and its choice of move. `crownhead.tools.book` builds one."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
