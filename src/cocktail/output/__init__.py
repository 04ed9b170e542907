"""What users get: chains, names, rewritten text, explanations and the page."""
