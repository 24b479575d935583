"""Every command in the manual and in --help is one that edbench or make would take."""

import re
import shlex
import subprocess

import click
import pytest

from edbench.help import EXAMPLES
from edbench.main import edbench
from edbench_harness.base.paths import DATA_ROOT
from folders import edbench as run_edbench

PAGES = [
    DATA_ROOT / "README.md",
    *DATA_ROOT.glob("docs/**/*.md"),
    *DATA_ROOT.glob("impls/ours/docs/*.md"),
]
_COMMAND = re.compile(r"^ *(?:sudo |\w+=(?:\"[^\"]*\"|\S+) )*(?:\.venv/bin/)?((?:edbench|make) .*)")
_OPTIONAL = re.compile(r" \[[^]]*\]")


def commands_in(text):
    """Those in code blocks, without their optional parts or a remark after two spaces."""
    is_fenced = False
    for line in re.sub(r"\\\n\s*", "", text).splitlines():
        is_fenced ^= line.lstrip().startswith("```")
        if (is_fenced or line.startswith("    ")) and (found := _COMMAND.match(line)):
            first = re.split("  | && ", found[1])[0]
            yield shlex.split(_OPTIONAL.sub("", first), comments=True)


def parse(words):
    """Raises if the real parser refuses it. Nothing is run."""
    if words[0] == "make":
        done = subprocess.run([*words, "--dry-run"], cwd=DATA_ROOT, capture_output=True, text=True)
        assert "No rule to make target" not in done.stderr, done.stderr
        return
    command, arguments = edbench, words[1:]
    while isinstance(command, click.Group):
        _, command, arguments = command.resolve_command(click.Context(command), arguments)
    command.make_context(command.name, arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(DATA_ROOT)))
def test_every_command_of_the_manual_parses(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = list(commands_in(page.read_text(encoding="utf-8")))
    for words in found:
        parse(words)
    assert found or page.parent.name != "guides" or page.stem == "docker"


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_command_has_an_example_that_parses(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    parse(shlex.split(EXAMPLES[name]))
    command = edbench.get_command(click.Context(edbench), name)
    assert EXAMPLES[name] in command.get_help(click.Context(command))


@pytest.mark.parametrize(
    "line", ["edbench bnech", "edbench bench --ops sign", "edbench report a --view b", "make bnech"]
)
def test_a_wrong_command_is_noticed(line):
    (words,) = commands_in(f"Run:\n\n    {line}   # a remark\n")
    with pytest.raises((click.UsageError, AssertionError)):
        parse(words)


def test_the_help_cuts_no_summary_short():
    text = run_edbench("--help").stdout
    assert "..." not in text.partition("Options:")[2]
    assert all(re.search(rf"(?m)^  {name} ", text) for name in EXAMPLES)


def test_the_readme_is_short():
    assert len((DATA_ROOT / "README.md").read_text(encoding="utf-8").split()) <= 800
