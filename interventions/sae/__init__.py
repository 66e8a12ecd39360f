"""Sparse autoencoders: their features, their files, and edits to chosen features."""
