"""Running a job over a stream of documents, to an output that is whole or plainly unfinished."""
