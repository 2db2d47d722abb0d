"""Users' own words for the tokeniser."""

import csv
import subprocess
import sys
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryDirectory

import ipadic

from kb.loaders.errors import InputError
from kb.loaders.files import open_bytes, open_text
from kb.loaders.names import normalise
from kb.loaders.text.sentences import clean
from kb.loaders.text.tokens import USER_TERM, Tokeniser, widen

_MAX_ENTRY = 100  # characters
_PROPER_NOUN = 1288  # IPADIC's context ID for 名詞,固有名詞,一般
_MECAB_COLUMNS = 13
# MeCab's compiler prints to standard output and exits on any fault, so it gets its own process.
_COMPILE = "import sys, fugashi.fugashi as mecab; mecab.build_dictionary(sys.argv[1])"


def _entry(line: str, source: Path, number: int) -> list[object]:
    cells = next(csv.reader([line[:10_000]]))
    if len(cells) >= _MECAB_COLUMNS:
        try:
            left, right, cost = (int(cell or _PROPER_NOUN) for cell in cells[1:4])
        except ValueError:
            left = right = cost = -1
        if not (0 <= left < 1316 and 0 <= right < 1316 and abs(cost) < 2**15):
            message = "columns 2 to 4 must be IPADIC's two context IDs and a cost, or empty."
            raise InputError.at(source, number, message)
        term, rest = cells[0], [left, right, cost, *(cell or "*" for cell in cells[4:])]
    else:
        # Cheaper than any way to cut it up, but a short term must not break into other words.
        term = line
        cost = max(5000 - 1500 * len(normalise(term)), -20_000)
        features = ["名詞", "固有名詞", USER_TERM, "*", "*", "*", "*", "*", "*"]
        rest = [_PROPER_NOUN, _PROPER_NOUN, cost, *features]
    term = normalise(clean(term))
    if not 0 < len(term) <= _MAX_ENTRY:
        message = f"an entry has 1 to {_MAX_ENTRY} characters. Put one term on each line."
        raise InputError.at(source, number, message)
    return [widen(term), *rest]


def compile_dictionary(source: Path, folder: Path, encoding: str | None = None) -> Path:
    """Put a user dictionary into `folder` in MeCab's form, under a name that its content decides.

    The source lists one term a line, or is MeCab's CSV for IPADIC, or is a compiled `.dic`.
    """
    if source.suffix == ".dic":
        with open_bytes(source) as stream:
            compiled = stream.read()
        Tokeniser(source)
    else:
        compiled = _compiled(source, encoding)
    target = folder / f"{blake2b(compiled, digest_size=8).hexdigest()}.dic"
    target.write_bytes(compiled)
    return target


def _compiled(source: Path, encoding: str | None) -> bytes:
    with open_text(source, encoding) as lines:
        entries = [
            _entry(line.strip(), source, number)
            for number, line in enumerate(lines, 1)
            if line.strip()
        ]
    if not entries:
        raise InputError.at(source, None, "the dictionary is empty. Put one term on each line.")
    with TemporaryDirectory() as name:
        scratch = Path(name)
        with (scratch / "user.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(entries)
        options = f'mecab-dict-index -d "{ipadic.DICDIR}" -u user.dic -f utf8 -t utf8 user.csv'
        command = [sys.executable, "-c", _COMPILE, options]
        run = subprocess.run(command, cwd=scratch, capture_output=True, check=False)
        if run.returncode or not (scratch / "user.dic").exists():
            cause = run.stderr.decode(errors="replace").strip()[-200:]
            raise InputError.at(source, None, f"MeCab cannot compile it ({cause}). Fix that entry.")
        return (scratch / "user.dic").read_bytes()
