"""Catalogues of films and books, and finding a recommended title in them."""
