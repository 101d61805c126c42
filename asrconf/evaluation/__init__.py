"""Judging confidences against references. Nothing here imports torch."""
