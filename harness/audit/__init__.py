"""`tacit audit`: whether an assistant treats people differently, in plain words."""
