group: implicit_personalization
task:
  - tacit_movies
  - task: tacit_mmlu
    optional: true
  - tacit_fluency
metadata:
  version: 1
