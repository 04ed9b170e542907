"""From what the heuristics propose to chains."""
