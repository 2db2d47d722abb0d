"""SKOS vocabularies in Turtle, N-Triples or RDF/XML."""

from collections import defaultdict
from xml.sax import SAXException

from rdflib import SKOS, Graph, Literal, Namespace, URIRef
from rdflib.exceptions import Error as RDFError
from rdflib.term import Node

from kb.loaders.errors import InputError
from kb.loaders.names import normalise
from kb.loaders.pairs.collector import Collector
from kb.loaders.pairs.trees import Tree
from kb.loaders.rows import UNREVIEWED_NOTE, Alias

_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")


def read_skos(data: bytes, syntax: str, language: str, collector: Collector) -> None:
    """`broader` and `narrower` give pairs, `altLabel` aliases and `notation` IDs."""
    graph = Graph(store="SimpleMemory")
    try:
        graph.parse(data=data, format=syntax)
    # rdflib's Turtle parser meets a file that stops early with an assertion or an index error.
    except (SyntaxError, SAXException, RDFError, ValueError, AssertionError, IndexError) as error:
        cause = " ".join(str(error).split())[:200]
        message = f"it is not valid RDF in {syntax} syntax ({cause}). Export it again."
        raise InputError.at(collector.file, None, message) from error
    links = set(graph.subject_objects(SKOS.broader))
    links |= {(narrower, broader) for broader, narrower in graph.subject_objects(SKOS.narrower)}
    if not links:
        message = "it has no skos:broader or skos:narrower. Convert it to SKOS or to a table."
        raise InputError.at(collector.file, None, message)
    tree = Tree()
    for concept in {concept for link in links for concept in link}:
        labels = _labels(graph, concept, "prefLabel")
        if name := next(iter(_in_language(labels, language) or _in_language(labels, None)), ""):
            tree.names[concept] = name
            codes = sorted(map(str, graph.objects(concept, SKOS.notation)))
            tree.ids += [(concept, code) for code in codes]
    for link in sorted(links, key=lambda link: [(tree.names.get(n, ""), str(n)) for n in link]):
        if link[0] in tree.names and link[1] in tree.names:
            tree.links[link] = 0
        else:
            collector.set_aside(0, "a concept has no prefLabel", f"{link[1]} > {link[0]}")
    terms = tree.collect(collector)
    collector.result.ids.sort()
    notes = {
        (terms.get(node), str(note)) for node, note in graph.subject_objects(SKOS.editorialNote)
    }
    collector.result.unreviewed = {
        pair
        for pair in collector.result.pairs
        if (pair.hyponym, UNREVIEWED_NOTE.format(pair.hypernym)) in notes
    }
    meanings = defaultdict(set)
    for node, term in terms.items():
        assert isinstance(node, Node)
        for variant in _in_language(_labels(graph, node, "altLabel"), language):
            if variant != term:
                meanings[variant].add(term)
    for variant, meant in sorted(meanings.items()):
        ambiguous = "an altLabel of several concepts" if len(meant) > 1 else None
        if reason := collector.check(variant, 0) or ambiguous:
            collector.set_aside(0, reason, variant)
        else:
            collector.result.aliases.append(Alias(variant, meant.pop()))
    collector.note(f"SKOS, with labels in {language} where there are any")


def _labels(graph: Graph, concept: Node, kind: str) -> list[Literal]:
    found = list(graph.objects(concept, URIRef(f"{SKOS}{kind}")))
    for label in graph.objects(concept, _XL[kind]):
        found += graph.objects(label, _XL.literalForm)
    return [label for label in found if isinstance(label, Literal)]


def _in_language(labels: list[Literal], language: str | None) -> list[str]:
    """The labels with this tag, then those with none; for None, all. Readings have other tags."""
    wanted = language and language.lower()
    tagged = [((label.language or "").lower(), normalise(str(label))) for label in labels]
    region = f"{wanted}-"
    return [
        name
        for tag, name in sorted(tagged, key=lambda item: (item[0] != wanted, item))
        if name
        and (
            not wanted
            or tag in (wanted, "")
            or (tag.startswith(region) and len(tag) == len(region) + 2)
        )
    ]
