"""Device and precision, the training loop, the model folder."""
