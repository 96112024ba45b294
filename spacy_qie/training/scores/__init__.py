"""Computing the lexicon's scores ahead: the graph, the senses, and the measures."""
