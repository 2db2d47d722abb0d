"""The methods of `KnowledgeBase`, one topic a module."""
