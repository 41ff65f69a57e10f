import ntpath
import os
import posixpath
from pathlib import Path

import pytest

from cunning import cluster


@pytest.mark.parametrize("paths", [posixpath, ntpath])
def test_ray_finds_a_provider_in_its_home_on_any_system(paths, monkeypatch):
    monkeypatch.setattr(os, "environ", {"HOME": "/home/ada", "USERPROFILE": r"C:\Users\ada"})
    cluster._move_home()
    assert "type: local" in Path(paths.expanduser("~/ray_bootstrap_config.yaml")).read_text()
