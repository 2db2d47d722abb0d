"""What can be checked without a Docker engine: the compose file, as Compose resolves it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "docker"


@pytest.fixture(scope="module")
def config():
    for program in (["docker-compose"], ["docker", "compose"]):
        installed = shutil.which(program[0])
        if installed and not subprocess.run([*program, "version"], capture_output=True).returncode:
            break
    else:
        pytest.skip("Docker Compose is not installed")

    def config(password):
        return subprocess.run(
            [*program, "--profile", "loader", "config", "--format", "json"],
            cwd=FOLDER,
            env={**os.environ, "KB_NEO4J_PASSWORD": password},
            capture_output=True,
            text=True,
        )

    return config


def test_there_is_no_default_password(config):
    refused = config("")
    assert refused.returncode
    assert "KB_NEO4J_PASSWORD" in refused.stderr


def test_the_loader_waits_for_a_server_that_only_this_machine_reaches(config):
    from kb.server.install import VERSION

    services = json.loads(config("made-up-password").stdout)["services"]
    neo4j, loader = services["neo4j"], services["kb"]
    assert neo4j["image"] == f"neo4j:{VERSION}-community"
    assert {port["host_ip"] for port in neo4j["ports"]} == {"127.0.0.1"}
    signs_in = "{KB_NEO4J_USER}/{KB_NEO4J_PASSWORD}".format(**loader["environment"])
    assert neo4j["environment"]["NEO4J_AUTH"] == signs_in
    assert loader["depends_on"]["neo4j"]["condition"] == "service_healthy"
    assert Path(loader["build"]["context"], loader["build"]["dockerfile"]).is_file()
