"""Texts in, named scores out. Knows no model."""
