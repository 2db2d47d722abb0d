// Names of about the right length that start or end with one of these pieces.
CALL () {
  UNWIND $starts AS piece
  CALL (piece) {
    MATCH (term:Term) WHERE term.name STARTS WITH piece AND size(term.name) <= $longest
    RETURN term LIMIT 200
    UNION ALL
    MATCH (term:Term) WHERE term.folded STARTS WITH piece AND size(term.folded) <= $longest
    RETURN term LIMIT 200
  }
  RETURN term
  UNION
  UNWIND $ends AS piece
  CALL (piece) {
    MATCH (term:Term) WHERE term.name ENDS WITH piece AND size(term.name) <= $longest
    RETURN term LIMIT 200
  }
  RETURN term
}
RETURN collect(term.name) AS names
