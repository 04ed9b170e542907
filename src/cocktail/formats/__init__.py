"""Reading and writing corpus files. Nothing here needs the network."""
