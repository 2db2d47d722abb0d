"""Arrays that are kept for the next process, and names that are found without a dictionary."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array

from kb.acquisition.lookup import Lookup
from kb.similarity.shelf import Shelf


def arrays():
    return {
        "matrix": random_array((9, 7), density=0.3, format="csr", rng=0),
        "names": pa.array(["", "犬", "柴犬", "𩸽"])[1:],
        "nested": {"none": np.zeros(0, np.int32), "flags": np.array([True, False])},
    }


def plain(value):
    if isinstance(value, dict):
        return {key: plain(part) for key, part in value.items()}
    return (value.toarray() if hasattr(value, "toarray") else value).tolist()


def test_a_value_comes_back_until_its_key_changes(tmp_path):
    Shelf(tmp_path, "1").get("things", arrays)
    assert plain(Shelf(tmp_path, "1").get("things", pytest.fail)) == plain(arrays())
    assert Shelf(tmp_path, "2").get("things", lambda: np.arange(2)).tolist() == [0, 1]
    assert [file.name for file in tmp_path.iterdir()] == ["things.2.arrays"]


def test_a_file_that_was_cut_short_is_made_again(tmp_path):
    shelf = Shelf(tmp_path, "1")
    shelf.get("things", arrays)
    (file,) = tmp_path.iterdir()
    whole = file.read_bytes()
    for size in range(0, len(whole), 7):
        file.write_bytes(whole[:size])
        assert plain(shelf.get("things", arrays)) == plain(arrays())
        assert file.read_bytes() == whole


@given(st.lists(st.text(max_size=3), min_size=60, unique=True), st.lists(st.text(max_size=3)))
def test_a_lookup_agrees_with_a_dictionary(names, others):
    numbers = {name: number for number, name in enumerate(names)}
    order = [numbers[name] for name in sorted(names)]
    for asked in (*names[:5], *others):
        assert Lookup(order, names.__getitem__, pytest.fail).get(asked) == numbers.get(asked)
    assert dict(Lookup(order, names.__getitem__, numbers.copy)) == numbers
