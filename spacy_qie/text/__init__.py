"""Characters: folding the scripts, their kinds, and a batch of texts as one array."""
