"""The lm-eval tasks and their stimuli."""
