import io

import pytest

from crownhead.engine import SettingError
from crownhead.engine.runtime.text import CHUNK_SIZE, SAMPLE_SIZE, EncodingError, text_chunks

LATIN = ["Müller", "José", "É", "Søren Kjær", "Þór Guðni", "O\u2019Neill", "Šimek", "“Doc” \u2013 ½", "£5"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
FORMS = [
    '[Black "{}"]',
    "1. 11-15 {{{}}} *",
    "# {}\nW:WK19,K23:B12,K28\n",
]


def read(data):
    return "".join(text_chunks(io.BytesIO(data)))


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_a_name_in_a_short_file_comes_out_right(encoding):
    names = LATIN if encoding == "cp1252" else [*LATIN, "Иванов", "李明", "Łukasz", "😀"]
    texts = [form.format(name) for name in names for form in FORMS]
    assert [read(text.replace("\n", "\r\n").encode(encoding)) for text in texts] == texts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("place", [CHUNK_SIZE - 1, CHUNK_SIZE, 5 * CHUNK_SIZE + 7])
def test_the_first_accent_may_come_anywhere(encoding, place):
    text = ("1. 11-15 *\n" * place)[:place] + "é and Müller\n"
    assert read(text.encode(encoding))[place:] == text[place:]


@pytest.mark.parametrize("gap", [0, 2 * CHUNK_SIZE, SAMPLE_SIZE], ids=["near", "far", "past the sample"])
def test_utf8_after_windows_1252_is_refused(gap):
    with pytest.raises(EncodingError, match=r"mixes UTF-8 with another encoding.*--encoding"):
        read("René ".encode("cp1252") + b" " * gap + "Müller\n".encode())


def test_a_named_encoding_prevails():
    assert "".join(text_chunks(io.BytesIO("Иванов\r\n".encode("cp1251")), "windows-1251")) == "Иванов\n"


@pytest.mark.parametrize("name", ["klingon", "hex", "", "\0", 8])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises((SettingError, TypeError), match="encoding"):
        list(text_chunks(io.BytesIO(b"11-15"), name))


def test_a_file_that_ends_within_a_letter_is_refused():
    with pytest.raises(EncodingError, match="cut short"):
        read("1. 11-15 *".encode("utf-16")[:-1])


@pytest.mark.parametrize("encodings", [("utf-16", "cp1252"), ("utf-8", "utf-16-le"), ("cp1252", "utf-16")])
def test_a_game_appended_in_another_width_is_not_lost_without_a_word(encodings):
    with pytest.raises(EncodingError, match=r"mixes UTF-16|not text"):
        read(b"".join('[Event "x"]\n1. 11-15 23-19 *\n\n'.encode(name) for name in encodings))


@pytest.mark.parametrize(("games", "ending"), [(4, "\x1a"), (200, "\0" * 64)], ids=["DOS", "power cut"])
def test_a_file_may_end_in_bytes_that_are_no_text(games, ending):
    text = '[Black "Müller"]\n1. 11-15 23-19 *\n\n' * games + ending
    assert read(text.encode("cp1252")) == text
