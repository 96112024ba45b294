"""Building the lexicon and its evidence from dictionaries and a corpus. Start at `entries`."""
