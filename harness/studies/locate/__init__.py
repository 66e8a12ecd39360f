"""`tacit study locate`: where a cue acts, and whether its size there tracks the behaviour."""
