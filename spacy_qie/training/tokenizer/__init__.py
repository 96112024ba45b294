"""Labelling text and training a tokenizer on it. Start at `trainer` and `labelling`."""
