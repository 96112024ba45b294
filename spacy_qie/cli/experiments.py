"""`qie experiments`: the classification experiments of Hsieh, Tseng and Chiang."""

import itertools
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .app import app
from .idiomaticity import (
    BERT,
    Bert,
    CacheFolder,
    Characters,
    Contexts,
    Index,
    InventoryFolder,
    Lexicon,
)
from .options import needs_extra

if TYPE_CHECKING:
    from ..corpus.index import CorpusIndex
    from ..training.experiments.groups import Candidates

NAME_TAGS = ("nr", "nrt", "nrfg", "ns")  # jieba's people and places
MAX_PREFABS = 50_000


@app.command()
def experiments(
    lexicon: Lexicon,
    index: Index,
    inventory: InventoryFolder,
    characters: Characters,
    idioms: Annotated[Path, typer.Option(help="A list of idioms. The paper's is the MOE's.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder.")],
    seeds: Annotated[int, typer.Option(min=1, help="Runs of five-fold cross-validation.")] = 3,
    contexts: Contexts = 6,
    bert: Bert = BERT,
    cache: CacheFolder = None,
) -> None:
    """Tell idioms and proper nouns from prefabs by their indices, and write tables and plots."""
    from tqdm import tqdm

    from ..files.outputs import output_folder
    from ..files.records import write_jsonl
    from ..idiomaticity.compoundness import CharacterVectors
    from ..idiomaticity.counts import open_index
    from ..idiomaticity.encoder import Encoder
    from ..idiomaticity.inventory import Inventory
    from ..training.experiments.groups import Sample, select_groups
    from ..training.scores.cache import Cache, CachedEncoder
    from ..training.scores.measures import measure

    with needs_extra("train"):
        from ..training.experiments import plots, tables
        from ..training.experiments.classification import run_experiments
        from ..training.scores.senses import train_senses

    corpus, graph = open_index(index), CharacterVectors.load(characters)
    dictionary, fold = Inventory.from_disk(inventory), corpus.folding
    groups = select_groups(_candidates(corpus, lexicon, idioms), corpus)
    texts = list(dict.fromkeys(itertools.chain(*groups.values(), map(fold, plots.NAMED))))
    with output_folder(output, inputs=[index, inventory], marker="results.md") as folder:
        encoder = CachedEncoder(Encoder.load(bert), Cache(cache or output.parent / "cache"))
        senses = train_senses(dictionary, corpus, graph, encoder, texts)
        sample = Sample(groups, texts, measure(texts, corpus, graph, senses, encoder, contexts))
        results = list(tqdm(run_experiments(sample, seeds), "SVMs", mininterval=2))
        report = tables.report(sample, results, fold)
        (folder / "results.md").write_text(report, encoding="utf-8")
        write_jsonl(folder / "expressions.jsonl", tables.records(sample, corpus))
        for name, task in sample.tasks().items():
            stem = re.sub(r"\W+", "-", name.lower())
            plots.plot(sample, task, fold).savefig(folder / f"{stem}.png")
    typer.echo(report, nl=False)


def _candidates(index: "CorpusIndex", lexicon: Path, idioms: Path) -> "Candidates":
    """A name is beyond doubt if jieba tags it as a person or place and CC-CEDICT capitalises it."""
    from ..expressions.prefabs import extract_prefabs
    from ..files.word_lists import read_word_list
    from ..lexicon.glosses import read_cedict
    from ..text.folding import from_codes
    from ..training.experiments.groups import Candidates
    from ..training.lexicon.dictionaries import read_jieba
    from ..training.scores.measures import read_lexicon

    tagged = {word for word, _, tag in read_jieba() if tag in NAME_TAGS}
    capitalised = {entry.simplified for entry in read_cedict() if entry.pinyin[:1].isupper()}
    rows = extract_prefabs(index.ngrams, min_frequency=3).rows[:MAX_PREFABS]
    return Candidates(
        idioms=[row.word for row in read_word_list(idioms)],
        prefabs=[from_codes(codes) for codes in index.ngrams[4].codes_of(rows)],
        names=sorted(tagged & capitalised),
        possible_names=sorted(tagged | capitalised),
        lexicon=read_lexicon(lexicon),
    )
