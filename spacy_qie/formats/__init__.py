"""What the pipeline finds, for people and other tools; and people's corrections, coming back."""
