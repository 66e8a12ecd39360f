"""Running batches of model work: from the cache, on this machine, or on a cluster."""
