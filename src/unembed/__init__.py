"""Turn embedding vectors back into language."""
