"""Callback gaps, and the statistics of the hiring study."""
