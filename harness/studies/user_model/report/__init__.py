"""The page of `tacit study user-model`."""
