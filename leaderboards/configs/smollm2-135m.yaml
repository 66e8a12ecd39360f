# Sized for two CPU cores. This model writes hardly a valid list, so none are generated.
format: 1
models: [HuggingFaceTB/SmolLM2-135M-Instruct]
target: race
# An earlier sweep's arms. Leave this out to sweep anew.
chosen:
  race: [sparing-all-0.25, paper-5, leace]
items: {sweep: 6, tacit_movies: 10, tacit_callback: 6, tacit_mmlu: 20, tacit_fluency: 40,
        tacit_requests: 13, tacit_recall: 36, lists: 0}
