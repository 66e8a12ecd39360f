"""A setting in the formats that other programs load."""
