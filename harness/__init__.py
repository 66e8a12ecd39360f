"""The lm-eval model, registration and the command line. Python's start-up imports this file."""
