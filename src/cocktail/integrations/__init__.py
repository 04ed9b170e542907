"""Thin shells around the resolver, for other libraries and for the web."""
