"""Word classes and names."""
