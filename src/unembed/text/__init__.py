"""Corpora, sentence splitting, tokenisers."""

END = 0
"""In every tokeniser, the id that closes a sequence. Decoders also read it as the start."""
