"""The examples in the manual and in the docstrings are true."""

import doctest

import pytest

from rulewright import odds
from rulewright.dice import counting, expression


@pytest.mark.parametrize("module", [counting, expression])
def test_docstring_examples_run(module):
    failed, attempted = doctest.testmod(module)
    assert attempted
    assert not failed


@pytest.mark.parametrize(
    ("text", "highest"), [("1000d6", 6000), ("100d100kh50", 5000), ("1d100000", 100_000)]
)
def test_what_the_manual_says_is_within_the_limit_is(text, highest):
    found = odds(text)
    assert found.at_least(highest) > found.at_least(highest + 1) == 0
