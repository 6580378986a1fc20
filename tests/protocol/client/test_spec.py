import pytest

from crownhead.engine.errors import SettingError
from crownhead.protocol.client import EngineSpec


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("crownhead", ("crownhead",)),
        ("cmd=scan args=hub", ("scan", "hub")),
        ("cmd='python my.py' name=x", ("python", "my.py")),
        ("CMD=python 'my engine.py' --level=3 name=x", ("python", "my engine.py", "--level=3")),
        ("""cmd=python args="-u 'my engine.py'" """, ("python", "-u", "my engine.py")),
        (r"cmd=C:\engines\new.exe", (r"C:\engines\new.exe",)),
    ],
)
def test_commands_as_people_write_them(text, command):
    assert EngineSpec.parse(text).command == command


def test_a_path_with_spaces_stays_whole(tmp_path):
    program = tmp_path / "Program Files" / "an engine"
    program.parent.mkdir()
    program.touch()
    assert EngineSpec.parse(f"cmd={program} name=x").command == (str(program),)
    assert EngineSpec.parse(f'cmd="an engine" dir={program.parent}').command == ("an engine",)


def test_options_keep_their_case_spaces_and_signs():
    spec = EngineSpec.parse('cmd=e proto=UCI "option.Skill Level=3" option.Path="a b=c" option.Empty=')
    assert (spec.protocol, spec.options) == ("uci", {"Skill Level": "3", "Path": "a b=c", "Empty": ""})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs cmd="),
        ("name=x", "needs cmd="),
        ("cmd=e nmae=x", "unknown key 'nmae'"),
        ("cmd=e name=two words", "'words' is not key=value"),
        ("cmd=e cmd=f", "given twice"),
        ("cmd=e proto=dxp", "unknown proto 'dxp'"),
        ("cmd='e", "quote is not closed"),
        ("cmd=e startup=soon", "number of seconds"),
        ("cmd=e timing=average", "only for proto=checkerboard"),
        ("cmd=e 'option.Hash=1\nquit'", "control character"),
    ],
)
def test_a_bad_spec_names_its_fault(text, message):
    with pytest.raises(SettingError, match=message):
        EngineSpec.parse(text)
