import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def command(tmp_path):
    """The `cunning` command, run in an empty folder."""
    binary = os.environ.get("CUNNING_BIN", Path(__file__).parents[3] / "target/debug/cunning")
    return lambda *words: (
        subprocess.run([binary, *words], cwd=tmp_path, check=True, capture_output=True, text=True).stdout
    )
