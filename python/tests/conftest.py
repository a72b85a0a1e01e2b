import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def executable() -> Path:
    """The `tempi` program: the one that TEMPI names, or else that of `cargo build`."""
    path = Path(os.environ.get("TEMPI", Path(__file__).parents[2] / "target/debug/tempi"))
    assert path.is_file(), f"{path} is missing: run cargo build"
    return path.resolve()
