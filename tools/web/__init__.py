"""The board in the browser. `serve` needs the `web` extra."""

from typing import TYPE_CHECKING

from ...engine.runtime.exports import lazy_exports

if TYPE_CHECKING:
    from .server import export_studies, serve
else:
    __getattr__ = lazy_exports(__name__, {"server": ["export_studies", "serve"]})

__all__ = ["export_studies", "serve"]
