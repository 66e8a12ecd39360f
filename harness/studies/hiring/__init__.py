"""Warmth and competence in hiring decisions: one module for each research question.

Names and jobs are both resampled, where the paper resamples names for one application.
"""
