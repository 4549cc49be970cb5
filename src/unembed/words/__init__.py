"""The word coiner: fit, generate, save, load."""
