import shutil
import signal
from contextlib import closing

import pytest

from crownhead.tools.web.formats import open_database
from crownhead.tools.web.play.store import GameStore
from support.commands import PATIENCE
from support.web import Server


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="Windows cannot send these signals")
@pytest.mark.parametrize("name", ["SIGTERM", pytest.param("SIGHUP", marks=pytest.mark.slow)])
def test_after_a_signal_the_one_file_holds_every_game(name, tmp_path, default_tables_folder):
    inherited = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # nohup would pass it on as ignored
    with Server(tmp_path / "games.sqlite") as server:
        signal.signal(signal.SIGHUP, inherited)
        player = server.new_game()
        player.play("11-15")
        with player.watch():
            server.process.send_signal(getattr(signal, name))
            assert server.process.wait(PATIENCE) == 0
    assert [path.name for path in tmp_path.iterdir()] == ["games.sqlite"]
    with closing(open_database(shutil.copy(server.games, tmp_path / "copy.sqlite"))) as copy:
        assert GameStore(copy).load(player.id).ply == 1
