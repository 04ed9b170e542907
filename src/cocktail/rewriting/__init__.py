"""From chains to names, and to text with the names in place of pronouns."""
