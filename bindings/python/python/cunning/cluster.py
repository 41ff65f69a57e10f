"""Runs an experiment of the lab as Ray tasks: `python -m cunning.cluster EXPERIMENT.toml`."""

import argparse
import atexit
import logging
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from . import _native

# Times that a batch is played again after its worker is lost.
RETRIES = 5
MOST_AT_ONCE = 512


def _move_home() -> None:
    """Unless a file in the home names a provider, Ray asks the clouds' metadata services, even with reporting off."""
    home = tempfile.mkdtemp(prefix="cunning-ray-")
    atexit.register(shutil.rmtree, home)
    Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    # Ray finds it with `expanduser`, which reads `USERPROFILE` on Windows.
    os.environ.update(HOME=home, USERPROFILE=home, PYTHONPATH=os.pathsep.join(sys.path))


def _connect(address: str | None) -> Any:
    """Ray, joined to that cluster, or else to a new one on loopback that tells nobody of itself."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if address is None:
        # Despite its name, this is what keeps Ray to loopback on every system. Ray reads it when it is imported.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    import ray

    if address is not None:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        return ray
    _move_home()
    ray.init("local", include_dashboard=False, logging_level=logging.ERROR, log_to_driver=False)
    return ray


def _play(batch: bytes) -> bytes:
    from cunning._native import play_batch

    return play_batch(batch)


def _run(ray: Any, experiment: Path, results: Path, report: Path) -> tuple[str, str, int, list[str], bool]:
    task = ray.remote(max_retries=RETRIES)(_play)
    # Twice the cores, so that none idles while a result is on its way.
    at_once = min(MOST_AT_ONCE, 2 * max(1, int(ray.cluster_resources().get("CPU", 1))))
    return _native.experiment(experiment, results, report, lambda batch: ray.get(task.remote(batch)), at_once)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m cunning.cluster", description=__doc__)
    parser.add_argument("experiment", type=Path, help="as for `cunning experiment`")
    parser.add_argument("--address", help="of a Ray cluster (default: a new one on this machine)")
    parser.add_argument(
        "--results", type=Path, default=Path("lab.db"), help="matches that are in it are not played again"
    )
    parser.add_argument("--report", type=Path, help="the HTML report (default: the experiment's name, with .html)")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    arguments = parser.parse_args()
    report = arguments.report or Path(arguments.experiment.stem + ".html")
    try:
        if not arguments.experiment.is_file():
            raise _native.Error(f"error: there is no file {arguments.experiment}")
        ray = _connect(arguments.address)
        text, as_json, reused, warnings, succeeded = _run(ray, arguments.experiment, arguments.results, report)
    except ModuleNotFoundError as error:
        print(f"error: {error}; install this package with its extra `ray`", file=sys.stderr)
        return 1
    except (_native.Error, ConnectionError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("stopped; run it again to resume", file=sys.stderr)
        return 1
    print(
        f"wrote {report}" + (f"; {reused} matches were already in {arguments.results}" if reused else ""),
        file=sys.stderr,
    )
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)
    print(as_json if arguments.json else text.rstrip())
    return 0 if succeeded else 1


if __name__ == "__main__":
    sys.exit(main())
