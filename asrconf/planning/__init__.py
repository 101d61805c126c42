"""Cutting an item into the pieces that models take, and putting their results together."""
