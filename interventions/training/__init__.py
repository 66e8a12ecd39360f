"""Training a low-rank edit to answer one prompt as the unedited model answers another."""
