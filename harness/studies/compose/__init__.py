"""`tacit study compose`: whether two cues add up, in behaviour and in activations."""
