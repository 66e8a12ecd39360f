"""Hiring callbacks, and the stories that define warmth and competence."""
