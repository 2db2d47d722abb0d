"""MediaWiki dumps: pages in, is-a pairs out."""
