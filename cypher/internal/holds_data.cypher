// Whether the offline importer would overwrite anything.
RETURN EXISTS { (node) WHERE NOT (node:KnowledgeBase OR node:WriterLock) } AS found
