"""Fitting the learned measures on a model's states."""

# Of the autoencoders. It is here so that the matrix can record it without importing torch.
SEED = 0
