// Constraints and indexes. Their names start with kb_, which marks them as ours.
CREATE CONSTRAINT kb_term_name IF NOT EXISTS FOR (term:Term) REQUIRE term.name IS UNIQUE;
CREATE CONSTRAINT kb_batch_id IF NOT EXISTS FOR (batch:Batch) REQUIRE batch.id IS UNIQUE;
CREATE CONSTRAINT kb_one_base IF NOT EXISTS FOR (base:KnowledgeBase) REQUIRE base.kb IS UNIQUE;
CREATE INDEX kb_term_folded IF NOT EXISTS FOR (term:Term) ON (term.folded);
CREATE TEXT INDEX kb_term_text IF NOT EXISTS FOR (term:Term) ON (term.name);
CALL db.awaitIndexes(3600)
