"""Parameter sets and their tables: the one definition that every language is generated from."""
