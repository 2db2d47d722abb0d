"""What can be exported, and in which form."""

from enum import StrEnum

DEFAULT_DEPTH = 3
DEFAULT_FAN_OUT = 100  # Lucene refuses a query of more than 1,024 clauses
DEFAULT_BASE_URI = "https://example.org/terms/"


class ExportFormat(StrEnum):
    tsv = "tsv"
    jsonl = "jsonl"
    xlsx = "xlsx"
    skos = "skos"
    graphml = "graphml"
    synonyms = "synonyms"


class Status(StrEnum):
    taxonomy = "taxonomy"  # from a source, or made in Cypher
    accepted = "accepted"
    acquired = "acquired"  # not yet reviewed
    rejected = "rejected"
