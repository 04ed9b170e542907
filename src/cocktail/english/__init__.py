"""All that is English: tokens, tags, pronouns, names, inflection and word lists."""
