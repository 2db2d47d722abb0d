// The format, the tuned parameters, and any batch that is still being applied.
MATCH (base:KnowledgeBase {kb: true})
RETURN properties(base) AS state
