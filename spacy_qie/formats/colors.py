"""The labels' colours, for displaCy and our own page. They stay apart for colour-blind readers."""

COLORS = {"IDIOM": "#ffd27f", "PREFAB": "#9fd8f5", "PROPER": "#d9c2f0"}
