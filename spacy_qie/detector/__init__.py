"""Finding expressions in a text: propose candidates, score them, and select among them."""
