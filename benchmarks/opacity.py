"""Features for opacity, by five-fold cross-validation on the development labels alone."""

from collections import Counter
from pathlib import Path

import numpy as np
import torch
import transformers
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from spacy_qie.idiomaticity.compositeness import SenseVectors
from spacy_qie.idiomaticity.encoder import BERT, Encoder
from spacy_qie.idiomaticity.opacity import PENALTY, read_labels
from spacy_qie.idiomaticity.snippets import corpus_snippets
from spacy_qie.text.scripts import to_simplified
from spacy_qie.training.scores.cache import Cache, CachedEncoder
from spacy_qie.training.scores.vectors import unit

from ._needs import built, training_index
from .common import parser, print_table

LAYERS = (0, 4, 8, 12)
SAMPLE = 1000  # idioms for the slow features


def alone(idioms, encoder):
    """The mean state of each layer in LAYERS, for the idiom without context."""
    ids = encoder.tokenizer(idioms, return_tensors="pt")["input_ids"].to(encoder.model.device)
    batches = (encoder.model(batch, output_hidden_states=True) for batch in ids.split(128))
    means = [
        torch.stack([b.hidden_states[n][:, 1:5].float().mean(1) for n in LAYERS]) for b in batches
    ]
    return dict(zip(LAYERS, torch.cat(means, 1).cpu().numpy(), strict=True))


def masked(idioms, encoder):
    """The log probability of each character when it is masked."""
    model = transformers.AutoModelForMaskedLM.from_pretrained(BERT, dtype=encoder.model.dtype)
    ids = encoder.tokenizer(idioms, return_tensors="pt")["input_ids"]
    columns = []
    for place in range(1, 5):
        hidden = ids.index_fill(1, torch.tensor([place]), encoder.tokenizer.mask_token_id)
        states = torch.cat([model.bert(b).last_hidden_state[:, place] for b in hidden.split(128)])
        columns.append(model.cls(states).float().log_softmax(1).gather(1, ids[:, [place]]))
    return torch.cat(columns, 1).numpy()


def nearest_senses(idioms, vectors, senses, fold):
    """The cosine between the idiom in its contexts and the nearest sense of each character."""
    return [
        sorted((unit(senses.vectors[senses.rows[c]]) @ vector).max() for c in fold(idiom))
        for idiom, vector in zip(idioms, unit(vectors), strict=True)
    ]


def context_overlaps(idioms, index):
    """The cosine between the characters round the idiom and those round each of its halves."""

    def bag(text, outside=None):
        contexts = [index.folding("".join(hit[:3])) for hit in index.contexts(text, 20, 8)]
        kept = [context for context in contexts if not outside or outside not in context]
        return Counter("".join(kept).replace(text, ""))

    return [
        [_cosine(bag(idiom), bag(half, outside=idiom)) for half in (idiom[:2], idiom[2:])]
        for idiom in map(index.folding, idioms)
    ]


def _cosine(one, other):
    product = sum(count * other[key] for key, count in one.items())
    return product and product / np.linalg.norm([*one.values()]) / np.linalg.norm([*other.values()])


def auc(features, flags, penalty=PENALTY):
    model = make_pipeline(StandardScaler(), LogisticRegression(C=penalty, max_iter=1000))
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return len(flags), cross_val_score(model, features, flags, cv=folds, scoring="roc_auc").mean()


@torch.inference_mode()
def rows(options):
    labels = read_labels(options.data / "gold" / "moe_figurative_proxy.dev.tsv")
    idioms, flags = list(map(to_simplified, labels)), np.array(list(labels.values()))
    encoder = CachedEncoder(Encoder.load(), Cache(options.cache or options.build.parent / "cache"))
    states = alone(idioms, encoder)
    for layer, vectors in states.items():
        yield f"the idiom alone, layer {layer}", *auc(vectors, flags)
    for penalty in (PENALTY / 10, PENALTY * 10):
        yield f"layer 12, C = {penalty:g}", *auc(states[12], flags, penalty)

    index = training_index(options)
    senses = SenseVectors.load(built(options, "scores/senses.npz"))
    usable = [index.frequency(i) and senses.choose(index.folding(i)) is not None for i in idioms]
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(usable))[:SAMPLE]
    idioms, flags = [idioms[row] for row in chosen], flags[chosen]
    vectors = encoder.means([corpus_snippets(index, idiom, 2) for idiom in idioms])
    features = {
        "the idiom alone, layer 12": states[12][chosen],
        "the idiom in two contexts, layer 12": vectors,
        "cosine to each character's nearest sense": nearest_senses(
            idioms, vectors, senses, index.folding
        ),
        "its contexts against those of its halves": context_overlaps(idioms, index),
        "each character's probability when masked": masked(idioms, encoder),
    }
    for name, values in features.items():
        yield name, *auc(np.array(values), flags)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--cache", type=Path, help="by default, the workflow's")
    print_table("Features for opacity", ["features", "idioms", "AUC"], rows(arguments.parse_args()))


if __name__ == "__main__":
    main()
