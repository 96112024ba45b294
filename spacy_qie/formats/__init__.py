"""What the pipeline finds, for people and other tools; and people's corrections, coming back.

A format's `render` turns a pipeline and `stream.Texts` into pieces of output. `spans` gives it each
text's analysis, and `terminal` and `spreadsheet` keep users' text harmless.
"""
