"""The colours of every picture."""

PAPER, TILE = "#1e1f22", "#383a40"
INK, FAINT = "#f2f3f5", "#949ba4"
GREEN, GREY, RED, GOLD = "#3fbf6f", "#c4c9ce", "#f2555a", "#ffc83d"
MARK = "#ffffff"
X_COLOUR, O_COLOUR = "#d22d39", "#5865f2"
"""A mark stands on a tile of the colour that its button has."""
TILES = {".": TILE, "X": X_COLOUR, "O": O_COLOUR}
