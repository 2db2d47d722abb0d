import pytest

from kb import InputError
from kb.server import settings
from kb.server.address import Address


@pytest.mark.parametrize(
    ("machine", "asked", "megabytes"),
    [
        (2048, "", 1024),
        (24576, "", 4096),
        (1_000_000, "", 16384),
        (8192, "1.5g", 1536),
        (8192, "700 MB", 700),
    ],
)
def test_memory_follows_the_machine_unless_set(monkeypatch, machine, asked, megabytes):
    monkeypatch.setattr(settings, "total_memory", lambda: machine << 20)
    monkeypatch.setenv("KB_SERVER_MEMORY", asked)
    assert settings.memory_megabytes() == megabytes


@pytest.mark.parametrize("asked", ["lots", "4", "100m", "-1g", "999999g"])
def test_an_impossible_memory_size_is_refused(monkeypatch, asked):
    monkeypatch.setenv("KB_SERVER_MEMORY", asked)
    with pytest.raises(InputError, match="such as 2g"):
        settings.memory_megabytes()


def test_the_environment_names_a_server(monkeypatch):
    assert Address.from_environment() is None
    monkeypatch.setenv("KB_NEO4J_URI", "neo4j+s://db.invalid")
    monkeypatch.setenv("KB_NEO4J_PASSWORD", "secret")
    address = Address.from_environment()
    assert address == Address("neo4j+s://db.invalid", "", "neo4j", "secret", "neo4j")
    assert "secret" not in repr(address)


@pytest.mark.parametrize(
    "uri",
    ["db:7687", "http://db:7474", "bolt://", "bolt://db:x", "bolt://me:secret@db", "bolt://db/kb"],
)
def test_a_bad_uri_is_refused_and_not_repeated(monkeypatch, uri):
    monkeypatch.setenv("KB_NEO4J_URI", uri)
    with pytest.raises(InputError, match="KB_NEO4J_URI") as failure:
        Address.from_environment()
    assert "secret" not in str(failure.value)
