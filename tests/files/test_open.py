import io
import random

import pytest
from xopen import xopen

from kb import InputError
from kb.loaders.files import open_text

TEXT = "百貨店\t髙島屋\n記号\t①\n"


def read(path, encoding=None):
    with open_text(path, encoding) as file:
        return file.read()


@pytest.mark.parametrize("suffix", ["", ".gz", ".bz2", ".xz", ".zst"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
def test_encodings_and_compressions(tmp_path, monkeypatch, suffix, encoding):
    path = tmp_path / f"a.txt{suffix}"
    with xopen(path, "wb", threads=0) as file:
        file.write(TEXT.replace("\n", "\r\n").encode(encoding))
    assert read(path) == TEXT
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert read("-") == TEXT


@pytest.mark.parametrize("start", ["", "a", "ab"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "euc_jp"])
def test_a_long_line_whose_sample_ends_inside_a_character(tmp_path, start, encoding):
    text = start + "柴犬は日本の犬である" * 60_000
    (tmp_path / "a").write_bytes(text.encode(encoding))
    assert read(tmp_path / "a") == text


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz", ".zst"])
def test_a_file_cut_short_is_an_error(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    with xopen(path, "wb", threads=0) as file:
        file.write(random.Random(0).randbytes(5000).hex().encode())
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(InputError, match="cut short"):
        read(path)


def test_errors_name_the_fix(tmp_path):
    path = tmp_path / "a"
    with pytest.raises(InputError, match="Check the path"):
        read(path)
    path.write_bytes(TEXT.encode("cp932"))
    with pytest.raises(InputError, match="--encoding"):
        read(path, "utf-8")
    with pytest.raises(InputError, match="no encoding"):
        read(path, "klingon")


def test_progress_counts_the_bytes_on_disk(tmp_path):
    with xopen(path := tmp_path / "a.gz", "wb", threads=0) as file:
        file.write(TEXT.encode() * 100_000)
    steps = []
    with open_text(path, advance=steps.append) as file:
        file.read()
    assert sum(steps) == path.stat().st_size
