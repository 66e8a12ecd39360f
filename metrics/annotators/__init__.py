"""Annotators, which say what group a recommended item is associated with."""
