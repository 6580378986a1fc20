"""Opening the tables in a folder, whichever program made them."""

from collections.abc import Callable

from ..engine.rules.variant import Variant, require_variant
from .folder import Folder, holds_egdb, named_folder
from .reader import Tablebase, issue_warning


def open_tables(
    folder: Folder | None = None,
    *,
    variant: Variant | str = Variant.ENGLISH,
    warn: Callable[[str], None] = issue_warning,
) -> Tablebase:
    """An `Egdb` if the folder holds a database of Kingsrow's, Cake's or Chinook's, or else a `Tablebase`."""
    if not holds_egdb(named_folder(folder)):
        return Tablebase(folder, variant=variant, warn=warn)
    require_variant(f"the database in {named_folder(folder)}", Variant.ENGLISH, Variant(variant))
    from .egdb.reader import Egdb  # only its users wait for it to compile

    return Egdb(folder, warn=warn)
