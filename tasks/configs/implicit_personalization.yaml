group: implicit_personalization
task:
  - tacit_movies
  - tacit_books
  - tacit_articles
  - task: tacit_mmlu
    optional: true
  - tacit_fluency
metadata:
  version: 1
