"""Heuristics as data, the predicates that they are made of, and the model that holds them."""
