"""Resolving annotated corpora, and measuring the results."""
