"""Everything that one page proposes: from its definition, categories, title and layout."""

import re
from collections.abc import Iterator

from kb.loaders.names import normalise
from kb.loaders.rows import Alias
from kb.loaders.wikipedia import candidates as origin
from kb.loaders.wikipedia.candidates import Candidates, Mention, Registered, Setting
from kb.loaders.wikipedia.definitions import Definition, Topic, read_definitions
from kb.loaders.wikipedia.dump import ARTICLE, Page
from kb.loaders.wikipedia.headings import read_heading
from kb.loaders.wikipedia.layout import LayoutReader
from kb.loaders.wikipedia.lexicon import NO_HYPERNYMS, PERSON
from kb.loaders.wikipedia.nouns import (
    PERSON_NAME,
    PLACE_NAME,
    Noun,
    analyse,
    is_list_title,
    split_title,
)
from kb.loaders.wikipedia.outline import Element, Node, outline
from kb.loaders.wikipedia.wikitext import categories, plain, visible_markup

MAX_TITLE = 255  # MediaWiki's limit

_DISAMBIGUATION = re.compile(r"\{\{\s*+(?:[Aa]imai|[Dd]isambig|[^{}|\n]{,10}曖昧さ回避)\s*+[|}]")
_LIFE_DATES = re.compile(r"(?:年代?|世紀)[生没]$|^存命人物$|^[生没]年")
_HOUSEKEEPING = re.compile(
    r"記事|項目|ページ|スタブ|一覧|テンプレート|ウィキ|Wiki|カテゴリ|曖昧さ回避|同名の|^各.の|別の|別\)?$|/"
)


class PageReader:
    """Gathers what pages say, one page at a time."""

    def __init__(self) -> None:
        self.candidates = Candidates()
        self.aliases: list[Alias] = []
        self.ambiguous: list[str] = []  # titles of disambiguation pages
        self.prose_headings: list[str] = []  # once for each use with no list below
        self.articles = 0

    def read(self, page: Page) -> None:
        name, qualifier = split_title(page.title)
        if not 0 < len(name) <= MAX_TITLE:
            return
        if page.redirect:
            if page.namespace == ARTICLE and not qualifier:
                self._read_redirect(name, page.redirect)
        elif qualifier == "曖昧さ回避" or _DISAMBIGUATION.search(page.text):
            self.ambiguous += [] if qualifier else [name]
        elif page.namespace == ARTICLE:
            self._read_article(page.title, name, qualifier, visible_markup(page.text))
        elif _is_class_category(page.title):
            subject = analyse(name)
            place = self._register(subject, qualifier)
            labels = categories(visible_markup(page.text))
            # 日本の漫画家 is filed under 日本の漫画 as a topic, not as a kind of it.
            if kind := subject.word_class.kind:
                labels = [label for label in labels if _category_kind(label[0]) in (0, kind)]
            self._read_categories(place, f"Category:{page.title}", labels, kind, {subject.head})

    def _register(self, subject: Noun, qualifier: str) -> Registered:
        mention = Mention(qualified=bool(qualifier))
        return self.candidates.register([(subject, qualifier, mention, "")])

    def _read_redirect(self, name: str, target: str) -> None:
        term = split_title(target)[0]
        to_part_or_list = "#" in target or is_list_title(term) or "曖昧さ回避" in target
        if term != name and 0 < len(term) <= MAX_TITLE and not to_part_or_list:
            self.aliases.append(Alias(name, term))

    def _read_article(self, title: str, name: str, qualifier: str, markup: str) -> None:
        self.articles += 1
        kind = 0 if is_list_title(name) else self._read_subject(title, name, qualifier, markup)
        root = outline(title, markup)
        LayoutReader(self.candidates, title, kind).read(root)
        self.prose_headings += set(_prose_headings(root))

    def _read_subject(self, title: str, name: str, qualifier: str, markup: str) -> int:
        """Propose hypernyms for the article's own subject, and return the kind that it seems."""
        found = self.candidates
        labels, definitions = categories(markup), read_definitions(name, markup)
        kind = _kind(definitions, labels)
        heads = {definition.hypernym.head for definition in definitions}
        subject = analyse(name)
        place = self._register(subject, qualifier)
        for definition in definitions:
            setting = _setting(origin.DEFINITION, definition.hypernym, kind, set())._replace(
                sentence=definition.sentence,
                topic=definition.topic,
                predicate=definition.predicate,
                wrapper=definition.wrapper,
                phrases_after=definition.phrases_after,
                alternatives=definition.alternatives,
                modified=definition.modified,
            )
            found.pair(place, definition.hypernym, setting, title)
        self._read_categories(place, title, labels, kind, heads)
        for noun in read_heading(qualifier).classes:
            found.pair(place, noun, _setting(origin.QUALIFIER, noun, kind, heads), title)
        # 京都駅 is a 駅 even if its article forgets to say so, but 北条政村 is no 村.
        personal = PERSON_NAME in (subject.form.first_proper, subject.form.last_proper)
        telling = len(subject.head) > 1 or subject.form.first_proper == PLACE_NAME
        headed = subject.word_class.kind and telling and not subject.form.particles
        if headed and not (kind or personal or subject.head in heads):
            noun = analyse(subject.head)
            found.pair(place, noun, _setting(origin.HEAD, noun, kind, heads), title)
        return kind

    def _read_categories(
        self,
        place: Registered,
        title: str,
        labels: list[tuple[str, str]],
        kind: int,
        heads: set[str],
    ) -> None:
        for label, sort_key in labels:
            if not _is_class_category(label):
                continue
            noun = analyse(split_title(label)[0])
            if not noun.is_name and noun.name not in NO_HYPERNYMS:
                setting = _setting(origin.CATEGORY, noun, kind, heads)
                setting = setting._replace(main_article=sort_key[:1] in (" ", "*"))
                self.candidates.pair(place, noun, setting, title)


def _setting(source: int, hypernym: Noun, page_kind: int, defined_heads: set[str]) -> Setting:
    return Setting(
        source,
        page_kind,
        has_endings=bool(hypernym.word_class.endings),
        defined_so=hypernym.head in defined_heads,
        same_kind_as_page=0 < page_kind == hypernym.word_class.kind,
    )


def _is_class_category(label: str) -> bool:
    name = normalise(label.replace("_", " "))
    return 0 < len(name) <= MAX_TITLE and not (
        _LIFE_DATES.search(name) or _HOUSEKEEPING.search(name)
    )


def _category_kind(label: str) -> int:
    return analyse(split_title(label)[0]).word_class.kind if _is_class_category(label) else 0


def _kind(definitions: list[Definition], labels: list[tuple[str, str]]) -> int:
    if any(_LIFE_DATES.search(label) for label, _ in labels):
        return PERSON
    kinds = (one.hypernym.word_class.kind for one in definitions if one.topic is not Topic.OTHER)
    return next(filter(None, kinds), 0)


def _prose_headings(node: Node) -> Iterator[str]:
    for child in node.children:
        if child.element is Element.HEADING:
            if child.children:
                yield from _prose_headings(child)
            else:
                yield normalise(plain(child.markup[:MAX_TITLE]))
