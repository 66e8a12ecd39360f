"""Reading and editing activations, and the engine that runs a model."""
