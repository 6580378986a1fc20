"""A client for any engine: a process that speaks UGI, UCI or Hub, or a CheckerBoard library."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
