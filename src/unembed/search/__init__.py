"""Sampling, beam search and constraints over any decoder."""
