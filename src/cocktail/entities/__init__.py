"""Entities across a corpus: `sightings` of each document, `merging`, a `register`, `writers`."""
