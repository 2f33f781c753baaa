import shlex
import sys

import pytest

from rulewright.cli import main


@pytest.fixture
def run(monkeypatch, capsys):
    """A command line, in this process: its exit status, standard output and standard error."""

    def run(line, *more):
        monkeypatch.setattr(sys, "argv", ["rulewright", *shlex.split(line), *map(str, more)])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    digits = sys.get_int_max_str_digits()
    yield run
    sys.set_int_max_str_digits(digits)
