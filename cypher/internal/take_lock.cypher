// Blocks while another writer's transaction is open. Never committed.
MATCH (lock:WriterLock {kb: true})
SET lock.held = true
