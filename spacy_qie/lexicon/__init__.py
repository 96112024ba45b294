"""The listed expressions: entries, spellings, users' changes, pinyin and glosses."""
