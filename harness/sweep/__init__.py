"""`tacit sweep`: from a model and a target to a setting, chosen on one split and tested once."""
