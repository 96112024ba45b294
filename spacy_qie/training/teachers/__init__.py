"""The teachers, which label corpus text with words, classes and names."""
