// Whether a database that is not yet ours already uses our labels.
RETURN EXISTS { (:Term) } OR EXISTS { (:Batch) } OR EXISTS { (:KnowledgeBase) }
  OR EXISTS { (:WriterLock) } AS used
