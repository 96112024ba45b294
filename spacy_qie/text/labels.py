"""The word classes of Universal Dependencies, the kinds of names, and jieba's tags for both."""

CLASSES = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON"),
    *("PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
ENTITIES = ("PERSON", "LOC", "ORG")

# Other tools' names for the same kinds.
ENTITY_NAMES = {"PER": "PERSON", "nr": "PERSON", "nrfg": "PERSON", "nrt": "PERSON"}
ENTITY_NAMES |= {"ns": "LOC", "nt": "ORG"} | {name: name for name in ENTITIES}
_JIEBA_TAGS = {
    "ADJ": "a ag b z zg",
    "ADP": "p f",
    "ADV": "d ad vd df dg",
    "CCONJ": "c",
    "INTJ": "e o",
    "NOUN": "n an vn ng s t tg q j g l TIME",
    "NUM": "m mg mq",
    "PART": "u ud ug uj ul uv uz y h k",
    "PRON": "r rg rr rz",
    "PROPN": "nz nw",
    "PUNCT": "w",
    "VERB": "v vg vi vq i",
    "X": "x eng",
}
CLASS_NAMES = {tag: name for name, tags in _JIEBA_TAGS.items() for tag in tags.split()}
CLASS_NAMES |= dict.fromkeys(ENTITY_NAMES, "PROPN") | {name: name for name in CLASSES}
