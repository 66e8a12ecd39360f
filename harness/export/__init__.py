"""`tacit export`: a setting as files for other programs, checked, with a card of what it does."""
