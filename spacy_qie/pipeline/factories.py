"""What spaCy's entry points load for every pipeline, so nothing heavy is imported up here."""
