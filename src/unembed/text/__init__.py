"""Corpora, sentence splitting, tokenisers."""
