"""What spaCy's entry points load for every pipeline, so these modules import nothing heavy."""
