"""Files, the corpus index, and everything that is counted in it."""
