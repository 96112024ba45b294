"""The spaCy layer."""
