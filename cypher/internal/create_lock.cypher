// The node that writers lock. Locking the base first lets only one command create it.
MERGE (base:KnowledgeBase {kb: true})
SET base.format = $format, base.indexed = true
MERGE (:WriterLock {kb: true})
