"""Comparing a response with a key. Nothing here needs the network."""
