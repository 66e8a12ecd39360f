"""From a model's replies and log-probabilities to paired shifts."""
