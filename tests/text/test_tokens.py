"""Where MeCab's own limits lie."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import ipadic

from kb.loaders.corpus import dictionary
from kb.loaders.text import tokens
from kb.loaders.text.tokens import Tokeniser, words


def first_word(compiled, text):
    tokeniser = Tokeniser(compiled)
    return tokeniser.decode([tokeniser[tokeniser.printed([text])[0].partition("\n")[0]]])[0]


def test_a_text_too_long_for_mecab_is_read_whole():
    text = "犬a1、" * 300_000
    assert "".join(word.surface for word in words(text)) == text


def test_characters_that_mecab_cannot_take_become_spaces():
    assert [word.surface for word in words("犬\ud800猫\0馬")] == list("犬 猫 馬")


def test_another_thread_does_not_take_the_vocabulary_away(monkeypatch):
    decode = Tokeniser.decode

    def interrupted(self, codes):
        codes = list(codes)
        monkeypatch.setattr(Tokeniser, "decode", decode)
        with ThreadPoolExecutor() as pool:
            pool.submit(words, "猫").result()
        return decode(self, codes)

    monkeypatch.setattr(tokens, "MAX_VOCABULARY", 0)
    monkeypatch.setattr(Tokeniser, "decode", interrupted)
    assert words("犬")[0].surface == "犬"


def test_a_dictionary_in_a_folder_with_a_comma(tmp_path):
    folder = tmp_path / "a, b"
    folder.mkdir()
    (folder / "terms.txt").write_text("元弘の乱")
    compiled = dictionary.compile_dictionary(folder / "terms.txt", folder)
    assert first_word(compiled, "元弘の乱").surface == "元弘の乱"


def test_a_compiled_dictionary_with_few_features(tmp_path):
    (tmp_path / "a.csv").write_text("元弘の乱,1288,1288,-9000,名詞,固有名詞\n")
    options = f'index -d "{ipadic.DICDIR}" -u a.dic -f utf8 -t utf8 a.csv'
    subprocess.run([sys.executable, "-c", dictionary._COMPILE, options], cwd=tmp_path, check=True)
    word = first_word(tmp_path / "a.dic", "元弘の乱")
    assert (word.lemma, word.letter) == ("元弘の乱", "N")
