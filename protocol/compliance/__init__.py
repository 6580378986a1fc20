"""Named steps that show whether any engine keeps to the rules and to its protocol."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
