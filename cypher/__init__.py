"""The saved queries, one commented file each."""
