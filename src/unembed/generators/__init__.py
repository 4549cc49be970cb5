"""Noise to vectors."""
