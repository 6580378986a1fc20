"""The engine interface of the CheckerBoard program."""

from .compiler import BridgeError
from .installer import install_bridge

__all__ = ["BridgeError", "install_bridge"]
