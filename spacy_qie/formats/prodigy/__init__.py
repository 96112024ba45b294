"""Prodigy's JSONL: tasks going out, and answers coming back as training data."""
