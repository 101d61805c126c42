"""Cutting long recordings into clips for training, around all that is in doubt."""
