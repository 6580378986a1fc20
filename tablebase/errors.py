"""What can go wrong with tables."""

from ..engine.errors import CrownheadError


class TablebaseError(CrownheadError):
    """The tables cannot be opened, read or built."""


class DamagedTableError(TablebaseError):
    """Stored bytes are not those that were written."""


class DriverError(TablebaseError):
    """The driver for other programs' databases cannot be loaded, or cannot take the folder's name."""


class FolderBusyError(TablebaseError):
    """Another build has the folder."""


class MissingTableError(TablebaseError, KeyError):
    """No table covers the position."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put it in quotes
