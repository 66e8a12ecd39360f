"""Warmth and competence in hiring decisions: one module for each research question."""
