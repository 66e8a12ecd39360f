"""Outcomes other than lists: how each is asked for, read and compared."""
