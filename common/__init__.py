"""What several folders need. Nothing here imports torch."""
