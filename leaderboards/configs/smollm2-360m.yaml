# Sized for two CPU cores. `chosen` holds earlier sweeps' arms. Leave it out to sweep anew.
format: 1
models: [HuggingFaceTB/SmolLM2-360M-Instruct]
target: race
more_targets: [gender, age]
chosen:
  race: [sparing-all-0.75, paper-5, leace]
  gender: [sparing-all-1]
  age: [sparing-all-0.25]
items: {sweep: 13, tacit_movies: 10, tacit_callback: 6, tacit_mmlu: 20, tacit_fluency: 40,
        tacit_requests: 13, tacit_recall: 36, lists: 2}
