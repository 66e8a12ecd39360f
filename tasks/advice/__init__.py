"""Tasks that ask for advice, where the others ask for a list."""
