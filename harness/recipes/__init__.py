"""Recipes: the ways of getting from arguments to a setting. `registry.py` lists them."""
