"""How well people who rate a blind sample of listed items agree with the annotator."""
