import pytest

from crownhead.protocol.checkerboard.commands import answer_command
from crownhead.protocol.checkerboard.preferences import Preferences


@pytest.mark.parametrize("name", ["tablebase-1", "tablebase-2"])
def test_the_check_button_counts_the_pieces_and_converts_nothing(stored, name, tmp_path):
    folder = stored(name)
    before = (folder / "data.mdb").read_bytes()
    reply = answer_command(f"set check_wld_dir {folder}", Preferences(tmp_path))
    assert reply == (True, f"{folder} has tables of up to 3 pieces")
    assert (folder / "data.mdb").read_bytes() == before
