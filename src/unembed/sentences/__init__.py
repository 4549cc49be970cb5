"""The sentence model: fit, generate, save, load."""
