import json
import zipfile

import pytest

from kb import InputError, KBError, KnowledgeBase, ServerError
from kb.home import Home

# Dies once the restore is committed and the first path is in place.
KILLED_RESTORE = """
import os, sys
from kb import KnowledgeBase
from kb.server import swap
remove = swap.remove
swap.remove = lambda path: os._exit(9) if path.name == "models" else remove(path)
KnowledgeBase(sys.argv[1]).restore(sys.argv[2], overwrite=True)
"""


def contents(base):
    nodes = base.graph.read("MATCH (n) RETURN labels(n), properties(n)")
    edges = base.graph.read("MATCH (a)-[r]->(b) RETURN a.name, type(r), properties(r), b.name")
    return sorted(json.dumps(row, sort_keys=True, default=str) for row in nodes.rows + edges.rows)


def archive(path, members, **manifest):
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("backup.json", json.dumps({"format": 1, "files": len(members)} | manifest))
        for name, content in members.items():
            file.writestr(name, content)
    return path


@pytest.fixture
def offline(tmp_path):
    """A home with files and no database, which needs no server."""
    base = KnowledgeBase(tmp_path / "home")
    base.home.create()
    base.home.models.mkdir()
    (base.home.models / "ranker.txt").write_text("mine")
    return base


def test_a_backup_brings_back_graph_decisions_and_history(base, run, server, tmp_path):
    base.add_pairs([("柴犬", "犬"), ("犬", "動物"), ("鯨", "魚")])
    base.reject("鯨", "魚")
    base.graph.write("MATCH (t:Term {name: '犬'}) SET t:Mine CREATE (t)-[:LIKES]->(:Bone)")
    before, file = contents(base), tmp_path / "backup.zip"

    assert run("backup", file).code == 0
    assert base.store.server.address(), "the server is brought back"
    base.close()
    assert contents(base) == before
    assert file.stat().st_mode & 0o077 == 0
    assert not [name for name in zipfile.ZipFile(file).namelist() if "password" in name]

    assert run("restore", file, "--home", server.home.path).code == 0
    with KnowledgeBase(server.home.path) as restored:
        assert contents(restored) == before
        restored.add_pairs([("鯨", "魚")])
        is_fish = "MATCH (:Term {name: '鯨'})-[r:IS_A]->() RETURN count(r)"
        assert restored.graph.read(is_fish).rows == [(0,)]
        restored.undo(2)
        assert restored.graph.read(is_fish).rows == [(1,)]
        restored.restore(file, overwrite=True)
        assert contents(restored) == before


def test_nothing_is_overwritten_unless_asked(offline, tmp_path):
    file, ranker = tmp_path / "backup.zip", offline.home.models / "ranker.txt"
    offline.backup(file)
    ranker.write_text("newer")
    offline.home.cache.mkdir()
    with pytest.raises(InputError, match="--force"):
        offline.backup(file)
    with pytest.raises(InputError, match="--force"):
        offline.restore(file)
    assert ranker.read_text() == "newer"
    offline.restore(file, overwrite=True)
    assert ranker.read_text() == "mine"
    assert not offline.home.cache.exists()


@pytest.mark.parametrize("name", ["home/models/backup.zip", "home", "nowhere/backup.zip"])
def test_a_bad_place_for_a_backup_is_refused(offline, tmp_path, name):
    with pytest.raises(InputError):
        offline.backup(tmp_path / name, overwrite=True)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_text("柴犬\t犬\n"),
        lambda path: path.write_bytes(path.read_bytes()[:-30]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"theirs", b"theirZ")),
        lambda path: zipfile.ZipFile(path, "w").close(),
        lambda path: archive(path, {"models/../../outside": "x"}),
        lambda path: archive(path, {"neo4j/password": "x"}),
        lambda path: archive(path, {}, files=1),
        lambda path: archive(path, {}, format=2),
    ],
    ids=[
        "missing",
        "text",
        "cut",
        "flipped",
        "empty",
        "escaping",
        "foreign",
        "incomplete",
        "newer",
    ],
)
def test_a_bad_backup_is_refused_before_anything_is_written(tmp_path, damage):
    file = archive(tmp_path / "backup.zip", {"models/ranker.txt": "theirs"})
    damage(file)
    with pytest.raises(KBError, match=r"backup\.zip"):
        KnowledgeBase(tmp_path / "home").restore(file)
    assert not (tmp_path / "home").exists()


def test_a_dump_that_neo4j_refuses_changes_nothing(offline, tmp_path):
    file = archive(tmp_path / "backup.zip", {"models/ranker.txt": "theirs", "neo4j.dump": "junk"})
    with pytest.raises(ServerError, match="load failed"):
        offline.restore(file, overwrite=True)
    assert (offline.home.models / "ranker.txt").read_text() == "mine"
    assert not offline.store.has_database


def test_the_next_command_finishes_a_killed_restore(offline, python, tmp_path):
    file = archive(tmp_path / "backup.zip", {"text/a": "theirs", "models/ranker.txt": "theirs"})
    assert python(KILLED_RESTORE, offline.home.path, file).wait() == 9
    home = Home(offline.home.path)
    files = [home.text / "a", home.models / "ranker.txt"]
    assert [path.read_text() for path in files] == ["theirs", "mine"]
    KnowledgeBase(home.path)
    assert [path.read_text() for path in files] == ["theirs", "theirs"]
