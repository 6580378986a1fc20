import errno
import os
import sys
from pathlib import Path

import pytest

from crownhead.engine.errors import SettingError, WriteError
from crownhead.engine.runtime import files
from crownhead.engine.runtime.files import (
    check_outputs,
    remove_drafts,
    replacing,
    write_whole,
    writing_pieces,
)

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such links, pipes or modes")


@pytest.fixture
def old(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old").write_bytes(b"precious")
    return Path("old")


def folder_now():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def fill_the_disk(monkeypatch):
    """Some file systems say so only when they are asked to sync."""

    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)


def test_a_failure_names_the_target_and_leaves_the_folder_as_it_was(old, monkeypatch):
    fill_the_disk(monkeypatch)
    with pytest.raises(WriteError, match=r"^cannot write old: No space left on device$"):
        write_whole(old, b"new")
    assert folder_now() == {"old": b"precious"}


def test_an_interruption_leaves_the_folder_as_it_was(old):
    with pytest.raises(KeyboardInterrupt), replacing(old) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert folder_now() == {"old": b"precious"}


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_the_draft_has_the_old_permissions_from_the_start_and_a_link_stays_one(old, mode):
    old.chmod(mode)
    Path("link").symlink_to(old)
    with replacing("link") as file:
        assert os.fstat(file.fileno()).st_mode & 0o777 == mode
        file.write(b"new")
    assert (old.stat().st_mode & 0o777, old.read_bytes(), Path("link").is_symlink()) == (mode, b"new", True)


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid(), reason="only root can give a file away")
def test_root_leaves_a_file_with_its_owner(old):
    os.chown(old, 1234, 5678)
    write_whole(old, b"new")
    assert (old.stat().st_uid, old.stat().st_gid) == (1234, 5678)


def test_a_read_only_file_is_not_replaced(old):
    old.chmod(0o444)
    if os.access(old, os.W_OK):
        pytest.skip("root may write any file")
    with pytest.raises(WriteError, match="read-only"):
        write_whole(old, b"new")
    assert folder_now() == {"old": b"precious"}


@posix_only
def test_the_longest_name_can_be_written(old):
    write_whole("n" * 255, b"new")
    assert folder_now()["n" * 255] == b"new"


@posix_only
def test_a_pipe_is_written_to_and_stays_one(old):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with writing_pieces("pipe", pytest.fail) as save:
            save(b"one ")
            save(b"two")
        assert reader.read() == b"one two" and Path("pipe").is_fifo()


def test_clearing_drafts_spares_files_with_names_like_theirs(old):
    Path("old.2024.part").write_bytes(b"mine")
    files._new_draft(old)
    remove_drafts(old)
    assert folder_now() == {"old": b"precious", "old.2024.part": b"mine"}


def test_an_old_file_stays_until_the_last_piece(old):
    with writing_pieces(old, pytest.fail) as save:
        save(b"one ")
        save(b"two")
        assert old.read_bytes() == b"precious"
    assert folder_now() == {"old": b"one two"}


def test_an_interruption_keeps_both_the_old_file_and_the_finished_pieces(old):
    told = []
    with pytest.raises(KeyboardInterrupt), writing_pieces(old, told.append) as save:
        save(b"one")
        raise KeyboardInterrupt
    assert folder_now() == {"old": b"precious", Path(told[0].partition(" is in ")[2]).name: b"one"}


def test_a_new_file_grows_by_whole_pieces(old, monkeypatch):
    with pytest.raises(WriteError), writing_pieces("new", pytest.fail) as save:
        save(b"one ")
        save(b"two")
        fill_the_disk(monkeypatch)
        save(b"three")
    assert folder_now() == {"old": b"precious", "new": b"one two"}


@posix_only
@pytest.mark.parametrize("name", ["old", "./old", "folder/../old", "hard", "soft"])
def test_a_file_is_known_under_any_name(old, name):
    Path("folder").mkdir()
    Path("hard").hardlink_to(old)
    Path("soft").symlink_to(old)
    with pytest.raises(SettingError, match="is an input"):
        check_outputs([name], [None, "11-15 \0", old])
    with pytest.raises(SettingError, match="two outputs"):
        check_outputs([old, name])


def test_checking_leaves_nothing_behind(old):
    check_outputs([old, "new", None, os.devnull, os.devnull])
    with pytest.raises(SettingError, match="two outputs"):
        check_outputs(["new", "./new"])
    with pytest.raises(WriteError, match="there is no folder"):
        check_outputs(["nowhere/new"])
    assert folder_now() == {"old": b"precious"}
