"""From annotated and raw corpora to a model."""
