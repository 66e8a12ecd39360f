"""Between lm-eval and a `Runtime`: loading, tokenizing and generating as the `hf` model does."""
