"""SKOS in Turtle, written concept by concept so that the order is stable."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import BinaryIO
from urllib.parse import quote

from kb.errors import InputError
from kb.export.options import Status
from kb.export.output import write_lines
from kb.export.selection import Selection
from kb.loaders.rows import UNREVIEWED_NOTE

_BASE_URI = re.compile(r'[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>"{}|^`\\]*[/#:]')


def check_base_uri(base_uri: str) -> None:
    if not _BASE_URI.fullmatch(base_uri):
        raise InputError(
            f"{base_uri} cannot start the URI of a concept. Give --base-uri one that ends in "
            "/ or #, such as https://example.org/terms/."
        )


def write_skos(selection: Selection, file: BinaryIO, base_uri: str) -> None:
    """A concept's URI is the base and its name, so it is the same in every export."""
    write_lines(file, _turtle(selection, base_uri))


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # Turtle has all of JSON's escapes


def _turtle(selection: Selection, base_uri: str) -> Iterator[str]:
    terms = selection.terms()
    # A bare . or .. would be taken for a step in the URI's path.
    uri = {term: f"<{base_uri}{quote(term, safe='').replace('.', '%2E')}>" for term in terms}
    scheme = f"<{base_uri}>"
    statements = defaultdict(list)
    for edge in selection.edges:
        statements[edge.hyponym].append(f"skos:broader {uri[edge.hypernym]}")
        if edge.status == Status.acquired:
            note = _string(UNREVIEWED_NOTE.format(edge.hypernym))
            statements[edge.hyponym].append(f"skos:editorialNote {note}@en")
        if edge.senses:
            note = _string(f"Under {edge.hypernym} only as: {', '.join(edge.senses)}")
            statements[edge.hyponym].append(f"skos:scopeNote {note}@en")
    tops = [term for term in terms if term not in statements]
    for term in tops:
        statements[term].append(f"skos:topConceptOf {scheme}")
    for edge in selection.edges:
        statements[edge.hypernym].append(f"skos:narrower {uri[edge.hyponym]}")

    yield "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."
    yield "@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."
    yield _block(
        f"{scheme} a skos:ConceptScheme",
        'rdfs:label "Japanese is-a knowledge base"@en',
        *(f"skos:hasTopConcept {uri[term]}" for term in tops),
    )
    for term in terms:
        yield _block(
            f"{uri[term]} a skos:Concept",
            f"skos:prefLabel {_string(term)}@ja",
            *(f"skos:altLabel {_string(alias)}@ja" for alias in selection.aliases.get(term, ())),
            *(f"skos:notation {_string(code)}" for code in selection.ids.get(term, ())),
            f"skos:inScheme {scheme}",
            *statements[term],
        )


def _block(*statements: str) -> str:
    return "\n" + " ;\n    ".join(statements) + " ."
