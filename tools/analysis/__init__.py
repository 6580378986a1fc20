"""A player's everyday analysis: the best lines of a position, and a game with its losing move marked."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
