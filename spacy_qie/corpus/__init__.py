"""The index of a corpus, with all that is counted in it.

Building    `indexing` writes `passages` into shards, and `counting` adds the n-gram table
Asking      `index` and `queries` read the `text`, with `chains`, `ngrams` and `concordance`
On disk     `manifest` lists the `mapped` files, and `verification` checks them
"""
