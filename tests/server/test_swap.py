import itertools
import os
from contextlib import suppress

import pytest

from kb.server import swap

OLD = {"file": "old", "deep/folder/a": "old", "deep/folder/b": "old", "gone": "old"}
NEW = {"file": "new", "deep/folder/a": "new", "added/c": "new"}


class Killed(BaseException):
    pass


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def read(root):
    return {p.relative_to(root).as_posix(): p.read_text() for p in root.rglob("*") if p.is_file()}


def die_after(patch, steps):
    """Fail that file operation and every later one, as no clean-up runs after a kill."""
    count = itertools.count()

    def mortal(operation):
        def call(*args, **kwargs):
            if next(count) >= steps:
                raise Killed
            return operation(*args, **kwargs)

        return call

    for name in ("rename", "unlink", "rmdir"):
        patch.setattr(os, name, mortal(getattr(os, name)))


def test_a_kill_at_any_step_leaves_the_old_files_or_the_new(tmp_path):
    outcomes = []
    for steps in range(20):
        root = tmp_path / str(steps)
        write(root, OLD)
        with pytest.MonkeyPatch.context() as patch, suppress(Killed), swap.scratch(root) as staging:
            write(staging, NEW)
            die_after(patch, steps)
            swap.commit(root, staging, ["file", "deep/folder", "gone", "added"])
            outcomes.append("uninterrupted")
        swap.finish(root)
        swap.discard(root)
        assert read(root) == (NEW if steps else OLD)
    assert "uninterrupted" in outcomes
