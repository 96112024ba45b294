"""How well cpr, PMI and logDice rank the expressions that dictionaries list, and how fast."""

from typing import get_args

from spacy_qie.corpus.association import MAX_LENGTH, SIGNIFICANT, STRONG
from spacy_qie.expressions.multiword import Measure, extract_expressions
from spacy_qie.files.records import read_jsonl
from spacy_qie.training.lexicon.dictionaries import MOE_HEADWORDS, read_listings

from ._needs import training_index
from .common import parser, print_table
from .scale import command_rows

TOP = 1000
IDIOM_LISTS = {"moe": "MOE idiom lists", "xinhua": "Xinhua idiom dictionary"}


def main() -> None:
    options = parser(__doc__).parse_args()
    index, lexicon = training_index(options), options.data / "lexicon"
    listings = read_listings(lexicon)
    headwords = {index.folding(entry["title"]) for _, entry in read_jsonl(lexicon / MOE_HEADWORDS)}
    idioms = {key for key, listing in listings.items() if listing.sources & IDIOM_LISTS.keys()}
    dictionaries = headwords | listings.keys(), idioms
    rows = []
    for rank in get_args(Measure):
        found = [
            extract_expressions(index, lengths=[4], rank=rank, limit=TOP, min_frequency=minimum)
            for minimum in (3, 20)
        ]
        tops = [[index.folding(row.expression) for row in top] for top in found]
        rows.append(
            [rank, *(sum(g in known for g in top) / TOP for top in tops for known in dictionaries)]
        )
    header = ["ranking", "any dictionary", "idioms", "any, from 20 occurrences", "idioms, from 20"]
    print_table(f"Precision of the top {TOP:,} four-grams", header, rows)

    rows = []
    for source, name in IDIOM_LISTS.items():
        listed = [k for k, v in listings.items() if source in v.sources and len(k) <= MAX_LENGTH]
        scores = [score for key in listed if (score := index.cpr(key).score) is not None]
        shares = (
            sum(score >= band for score in scores) / len(scores) for band in (SIGNIFICANT, STRONG)
        )
        rows.append([name, f"{len(listed):,}", f"{len(scores):,}", *shares])
    print_table("Idioms by cpr", ["list", "idioms", "with a score", "significant", "strong"], rows)

    kinds = "", "--kind words", "--kind prefabs", "--around 越", "--around 的"
    command = ["extract", index.folder, "--model", options.model]
    rows = command_rows({f"qie extract DIR {kind}": command + kind.split() for kind in kinds})
    print_table("Whole commands", ["command", "seconds"], rows)


if __name__ == "__main__":
    main()
