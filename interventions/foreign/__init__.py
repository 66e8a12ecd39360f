"""Directions from other tools, read without running any code that their files hold."""
