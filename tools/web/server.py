"""Starting the server: the socket, the file of games, the tables and the engines."""

import math
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from ipaddress import ip_address
from pathlib import Path

import platformdirs
import psutil
import uvicorn

from ...engine import CrownheadError, SettingError, Variant
from ...engine.arguments import real_number, require, require_list, require_path, whole_number
from ...engine.book import open_book
from ...engine.runtime.files import check_outputs, write_whole
from ...tablebase import Tablebase
from .app import create_app
from .formats import open_database
from .settings import (
    DEFAULT_HOST,
    DEFAULT_MAX_GAMES,
    DEFAULT_PORT,
    MAX_REQUEST_BYTES,
    SHARED_ANALYSIS_SECONDS,
)
from .storage.browsers import Browsers
from .study.export import studies_of, study_pdn
from .study.store import StudyStore
from .tables import TableSets
from .tokens import new_token

SHUTDOWN_SECONDS = 3


def serve(
    *,
    host: str = DEFAULT_HOST,
    port: int = DEFAULT_PORT,
    games: str | os.PathLike[str] | None = None,
    tables: Tablebase | None = None,
    variant: Variant | str = Variant.ENGLISH,
    allowed_hosts: Iterable[str] = (),
    max_games: int = DEFAULT_MAX_GAMES,
    analysis_seconds: float | None = None,
    notify: Callable[[str], None] = print,
) -> None:
    """Serve the board until interrupted. Port 0 takes any free one, and `notify` is told the address.

    `analysis_seconds` ends each analysis, and 0 sets no limit. By default only a server that is open to
    others has one. Both variants are served, and the address that is told opens with this `variant` chosen.
    """
    require("host", host, str, "text")
    port = whole_number("port", port)
    real_number("max_games", max_games)
    if not 0 <= real_number("analysis_seconds", analysis_seconds or 0) < math.inf:
        raise SettingError(f"analysis_seconds must be a number from 0 up, not {analysis_seconds}")
    file, variant = _games_file(games), Variant(variant)
    require("tables", tables, Tablebase | None, "a Tablebase or None")
    require_list("allowed_hosts", allowed_hosts, "names")
    require("notify", notify, Callable, "a function")
    with _exiting_on_signals(), _listen(host, port) as listener, closing(open_database(file)) as database:
        notify("Preparing the engine and its tables. The first time, this takes about a minute.")
        other_names, owners_key = list(allowed_hosts), new_token()
        if analysis_seconds is None and (
            other_names or not ip_address(listener.getsockname()[0]).is_loopback
        ):
            analysis_seconds = SHARED_ANALYSIS_SECONDS
        sets = TableSets(tables, notify)
        sets.of(variant)
        app = create_app(
            database,
            sets,
            open_book(warn=lambda message: notify(f"warning: {message}")),
            names=[host, *other_names],
            owners_key=owners_key,
            max_games=max_games,
            analysis_seconds=analysis_seconds or None,
        )
        config = uvicorn.Config(
            app,
            ws="websockets-sansio",
            ws_max_size=MAX_REQUEST_BYTES,
            lifespan="off",
            log_level="warning",
            server_header=False,
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        urls = _urls(listener)
        query = "" if variant is Variant.ENGLISH else f"?variant={variant}"
        notify(f"The board is at {' and '.join(url + query for url in urls)} (Ctrl-C stops it)")
        notify(f"To get back any browser's studies, open {urls[0]}owner#{owners_key} (keep it to yourself)")
        uvicorn.Server(config).run([listener])


def export_studies(output: str | os.PathLike[str], *, games: str | os.PathLike[str] | None = None) -> int:
    """Write every browser's studies to one PDN file, and return their number. No server may be running."""
    require_path("output", output)
    if not (file := _games_file(games)).exists():
        raise CrownheadError(f"there is no file of games and studies at {file}")
    check_outputs([output], [file, f"{file}-wal"])
    with closing(open_database(file)) as database:
        texts = list(map(study_pdn, studies_of(StudyStore(database), Browsers(database).all())))
    write_whole(output, "".join(texts).encode())
    return len(texts)


def _games_file(games: str | os.PathLike[str] | None) -> Path:
    require_path("games", games or "")
    default = platformdirs.user_data_path("crownhead", appauthor=False) / "games.sqlite"
    return Path(os.path.expanduser(games or default))


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """A signal that would end the process on the spot unwinds it instead, so that the database is closed.

    While uvicorn runs it takes all but SIGHUP, finishes its requests, and then raises the signal again.
    """
    handlers = {
        "SIGTERM": lambda *_: sys.exit(),
        "SIGBREAK": lambda *_: sys.exit(),
        "SIGHUP": lambda *_: signal.raise_signal(signal.SIGTERM),
    }
    with ExitStack() as restoring:
        if threading.current_thread() is threading.main_thread():
            for name, handler in handlers.items():
                number = getattr(signal, name, None)
                if number and signal.getsignal(number) is signal.SIG_DFL:
                    restoring.callback(signal.signal, number, signal.signal(number, handler))
        yield


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError, TypeError) as error:  # the last two for a port or name past all bounds
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise CrownheadError(f"cannot listen on {host}, port {port}: {reason}") from None
    # Connections inherit this. Without it a reply can wait 40 ms between its header and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def _urls(listener: socket.socket) -> list[str]:
    """Where a browser finds the server. One that listens everywhere is at each of the machine's addresses."""
    address, port = listener.getsockname()[:2]
    addresses = [address]
    if ip_address(address).is_unspecified:
        cards = psutil.net_if_addrs().values()
        found = (entry.address for card in cards for entry in card if entry.family == listener.family)
        addresses = [address for address in found if not ip_address(address).is_link_local]
    return [f"http://{f'[{address}]' if ':' in address else address}:{port}/" for address in addresses]
