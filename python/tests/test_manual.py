"""The examples in the manual."""

import doctest

import pytest

from conftest import EXAMPLES


@pytest.mark.parametrize("page", ["python", "python-games", "arrays", "grading", "openspiel"])
def test_the_examples_are_true(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path,) = (EXAMPLES.parent / "docs").glob(f"*/{page}.md")
    failed, tried = doctest.testfile(str(path), module_relative=False, encoding="utf-8")
    assert tried and not failed
