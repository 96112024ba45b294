"""Users' files, and the index of a corpus with all that is counted in it.

Files       `files` reads and writes, through `opener`, `tables`, `word_lists` and `outputs`
Scripts     `folding` makes the two count as one, and `scripts` converts for a reader
Building    `indexing` writes `passages` into shards, and `counting` adds the n-gram table
Asking      `index` answers with `chains`, `ngrams`, `queries` and `concordance`
On disk     `manifest` lists the `mapped` files, and `verification` checks them
"""
