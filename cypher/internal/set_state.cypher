// Set, or with null remove, properties of the KnowledgeBase node.
MERGE (base:KnowledgeBase {kb: true})
SET base += $state
