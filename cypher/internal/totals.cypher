// Sizes, from the count store.
RETURN COUNT { (:Term) } AS terms, COUNT { ()-[:IS_A]->() } AS pairs,
  COUNT { ()-[:ACQUIRED]->() } AS acquired, COUNT { ()-[:REJECTED]->() } AS rejected,
  COUNT { ()-[:ALIAS_OF]->() } AS aliases, COUNT { ()-[:SIMILAR_TO]->() } AS similar,
  COUNT { (:Batch) } AS batches
