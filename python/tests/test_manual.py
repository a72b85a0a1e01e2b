"""The manual, the docstrings and the stub tell the truth."""

import ast
import doctest
import importlib
import inspect
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tempi
from helpers import EXAMPLES
from tempi import _native, broodwar, weewar

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["python.md", "python-learning.md", "python-mining.md"])
def test_the_examples_of_a_page_run(
    page: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    """Blocks marked `py` are left out: they wait for a server or for input."""
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})


def test_the_manual_counts_the_planes_and_names_each() -> None:
    page = (DOCS / "python-learning.md").read_text("utf-8")
    assert f"has {len(weewar.PLANES)} planes" in page
    assert [name for name in weewar.PLANES if name.islower() and f"`{name}`" not in page] == []


def test_the_examples_in_docstrings_run() -> None:
    modules = [it.name for it in pkgutil.walk_packages(tempi.__path__, "tempi.")]
    results = [doctest.testmod(importlib.import_module(name)) for name in modules]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


def test_the_stub_has_the_docstrings_of_the_module() -> None:
    """Editors read them from the stub, and `help` from the module."""
    stub = ast.parse(Path(tempi.__file__).with_name("_native.pyi").read_text("utf-8"))
    public = {*weewar.__all__, *broodwar.__all__}
    for declared in stub.body:
        if isinstance(declared, ast.ClassDef) and declared.name in public:
            real = getattr(_native, declared.name)
            assert ast.get_docstring(declared) == inspect.getdoc(real) is not None
            for method in declared.body:
                if isinstance(method, ast.FunctionDef) and not method.name.startswith("_"):
                    written = inspect.getdoc(getattr(real, method.name))
                    assert ast.get_docstring(method) == written is not None


@pytest.mark.training
def test_the_training_example_learns() -> None:
    command = [sys.executable, str(EXAMPLES / "train.py"), "--steps=100000", "--games=20"]
    table = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    wins = re.search(r"^learned +(\d+)", table, re.MULTILINE)
    assert wins
    assert int(wins[1]) >= 15
