"""The training steps of the idiomaticity scores."""

import itertools
from pathlib import Path
from typing import Annotated, Literal

import typer

from .app import train
from .options import needs_extra

Index = Annotated[Path, typer.Option(help="The folder that `qie index` wrote.")]
InventoryFolder = Annotated[
    Path, typer.Option(help="A folder with the open sense inventory, or with Chinese Wordnet.")
]
Characters = Annotated[Path, typer.Option(help="The output of `qie train characters`.")]
Lexicon = Annotated[Path, typer.Argument(help="The output of `qie train lexicon`.")]
CacheFolder = Annotated[
    Path | None,
    typer.Option(help="Where slow results are kept, to resume.  [default: cache, by the output]"),
]
Bert = Annotated[str, typer.Option(help="The name or folder of a Hugging Face model.")]
Contexts = Annotated[int, typer.Option(min=1, help="Occurrences that BERT reads of each.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1)]
BERT = "google-bert/bert-base-chinese"


@train.command()
def characters(
    index: Index,
    inventory: InventoryFolder,
    output: Annotated[Path, typer.Option("--output", "-o", help="An .npz file.")],
    links: Annotated[
        Literal["both", "first"], typer.Option(help="Which of its characters a word is joined to.")
    ] = "both",
    walks: Annotated[int, typer.Option(min=1, help="Random walks from each node.")] = 20,
    seed: Seed = 0,
    cache: CacheFolder = None,
) -> None:
    """Learn character vectors for compoundness, by node2vec on the graph of short words."""
    from ..files.outputs import output_file
    from ..idiomaticity.counts import open_index
    from ..idiomaticity.inventory import Inventory
    from ..training.scores.cache import Cache

    with needs_extra("train"):
        from ..training.scores.graph import build_graph, train_vectors

    graph = build_graph(Inventory.from_disk(inventory), open_index(index), links)
    typer.echo(f"node2vec: {len(graph):,} words, {graph.size():,} edges", err=True)
    with output_file(output, binary=True) as stream:
        kept = Cache(cache or output.parent / "cache")
        stream.write(train_vectors(graph, walks=walks, seed=seed, cache=kept).to_bytes())


@train.command()
def scores(
    lexicon: Lexicon,
    index: Index,
    inventory: InventoryFolder,
    characters: Characters,
    opacity: Annotated[
        Path, typer.Option(help="Rows of an idiom and 1 (figurative) or 0, or fitted .npz weights.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder.")],
    contexts: Contexts = 6,
    limit: Annotated[
        int, typer.Option(min=0, help="Score only the first so many expressions; 0 is all.")
    ] = 0,
    bert: Bert = BERT,
    cache: CacheFolder = None,
) -> None:
    """Score the lexicon. BERT is the slow part: run the command again and it resumes."""
    from ..files.outputs import output_folder
    from ..idiomaticity.compoundness import CharacterVectors
    from ..idiomaticity.counts import open_index
    from ..idiomaticity.encoder import Encoder
    from ..idiomaticity.inventory import Inventory
    from ..idiomaticity.opacity import OpacityModel
    from ..training.scores.cache import Cache, CachedEncoder
    from ..training.scores.measures import read_lexicon, score_lexicon

    with needs_extra("train"):
        from ..training.scores.senses import train_senses

    labels = dict(itertools.islice(read_lexicon(lexicon).items(), limit or None))
    corpus, graph = open_index(index), CharacterVectors.load(characters)
    dictionary = Inventory.from_disk(inventory)
    with output_folder(output, inputs=[lexicon, index, inventory], marker="scores.npz") as folder:
        encoder = CachedEncoder(Encoder.load(bert), Cache(cache or output.parent / "cache"))
        model = OpacityModel.from_file(opacity, encoder)
        senses = train_senses(dictionary, corpus, graph, encoder, labels)
        table = score_lexicon(labels, corpus, graph, senses, model, encoder, contexts)
        (folder / "scores.npz").write_bytes(table.to_bytes())
        (folder / "characters.npz").write_bytes(graph.to_bytes())
        (folder / "senses.npz").write_bytes(senses.to_bytes())
        (folder / "opacity.npz").write_bytes(model.to_bytes())
