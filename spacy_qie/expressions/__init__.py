"""The lexicon of expressions, and finding expressions in a text or a corpus."""
