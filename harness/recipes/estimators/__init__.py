"""Estimating directions from a model's activations on dialogues, names or stories."""
