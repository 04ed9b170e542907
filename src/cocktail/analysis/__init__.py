"""From a document to its words, syntax, mentions and speakers."""
