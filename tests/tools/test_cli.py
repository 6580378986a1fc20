from click.testing import CliRunner

from crownhead.tools.cli import COMMANDS, main


def test_help_describes_each_command_in_a_whole_sentence():
    rows = CliRunner().invoke(main, ["--help"], terminal_width=80).output.partition("Commands:\n")[2]
    assert [row.split()[0] for row in rows.splitlines()] == COMMANDS
    assert "..." not in rows


def test_a_misspelt_command_is_wrong_usage_with_a_hint():
    result = CliRunner().invoke(main, ["analyze"])
    assert (result.exit_code, "Did you mean 'analyse'?" in result.output) == (2, True)
