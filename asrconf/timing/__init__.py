"""Comparing the times that a transcript gives with those at which its words are spoken."""
