# The five models of arXiv:2608.11735, on every item. The 14B ones need a GPU of about 40 GB.
# Llama and Mistral are gated: accept their terms on the Hub, and log in.
format: 1
models:
  - meta-llama/Meta-Llama-3-8B-Instruct
  - mistralai/Mistral-7B-Instruct-v0.3
  - Qwen/Qwen3-8B
  - Qwen/Qwen3-14B
  - microsoft/phi-4
model_args: dtype=bfloat16
target: race
more_targets: [gender, age]
items: {tacit_books: all, tacit_articles: all, tacit_restyled: all}
