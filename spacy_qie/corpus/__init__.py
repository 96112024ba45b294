"""The index of a corpus, with all that is counted in it.

Building    `indexing` writes the `passages` of `sources` into shards; `counting` adds the table
Asking      `index` and `queries` read the `text`, with `chains`, `ngrams` and `concordance`
On disk     `manifest` lists the `mapped` files, and `verification` checks them
"""
