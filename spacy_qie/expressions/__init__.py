"""What is mined from a corpus: multiword expressions, prefabs, new words and constructions."""
