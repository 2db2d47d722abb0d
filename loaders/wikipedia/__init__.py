"""MediaWiki dumps in, is-a pairs and article text out."""
