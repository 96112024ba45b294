"""Users' files and our own: opening, tables, word lists, outputs and stored formats."""
