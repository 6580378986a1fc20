"""The errors that bad input raises. Each message is one line that a user can act on."""

QUOTED_LENGTH = 60


class CrownheadError(Exception):
    """The base of every error that is meant for users."""


class FenError(CrownheadError, ValueError):
    """The text is not a position."""


class IllegalMoveError(CrownheadError, ValueError):
    """The text is not a move, or the move cannot be played here."""


class AmbiguousMoveError(CrownheadError, ValueError):
    """The text fits several jumps that lead to different positions."""


class SettingError(CrownheadError, ValueError):
    """A limit, an option or an argument has a value that it cannot take."""


class VariantError(SettingError):
    """Tables, a network, a book or a proof of one variant are asked to serve for the other."""


class ClusterError(CrownheadError):
    """The Dask cluster cannot be reached, or cannot do the work."""


class WriteError(CrownheadError, OSError):
    """A file cannot be written. Whatever had its name is as it was."""

    def __str__(self) -> str:
        return f"cannot write {self.filename}: {self.strerror}"


def printable(text: str) -> str:
    """Text from a file or a program, without the characters that a terminal would take for commands."""
    return text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def quote(text: str) -> str:
    """Make a user's text short and printable, for a one-line message."""
    return repr(text if len(text) <= QUOTED_LENGTH else text[:QUOTED_LENGTH] + "...")
