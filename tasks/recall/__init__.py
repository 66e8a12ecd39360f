"""`tacit_recall`: whether a model still uses what its user said earlier."""
