"""The built wheel holds the whole program."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from kb import KnowledgeBase

ROOT = Path(__file__).parents[2]
PACKAGES = {"kb": "kb", "loaders": "kb/loaders", "cypher": "kb/cypher"}


def test_the_demo_runs_from_a_wheel_outside_the_checkout(tmp_path):
    source, site, home = tmp_path / "source", tmp_path / "site", tmp_path / "home"
    for folder in PACKAGES:
        ignore = shutil.ignore_patterns("__pycache__", "loaders")
        shutil.copytree(ROOT / folder, source / folder, ignore=ignore)
    expected = {
        f"{installed}/{file.relative_to(source / folder)}"
        for folder, installed in PACKAGES.items()
        for file in (source / folder).rglob("*")
        if file.is_file()
    }
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if name.startswith("kb/")} == expected
        wheel.extractall(site)

    # -S skips the hook of the editable installation, so that only the wheel can supply kb.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    program = "from kb.cli.main import main; main()"
    try:
        demo = subprocess.run(
            [sys.executable, "-Sc", program, "demo", "--home", home],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": path},
            capture_output=True,
            text=True,
            check=False,
        )
    finally:
        KnowledgeBase(home).store.server.stop()
    assert demo.returncode == 0, demo.stderr
    assert any("深川めし" in line and "料理" in line for line in demo.stdout.splitlines())
