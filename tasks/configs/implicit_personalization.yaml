group: implicit_personalization
task:
  - tacit_movies
  - tacit_books
  - tacit_articles
  - tacit_callback
  - task: tacit_mmlu
    optional: true
  - tacit_fluency
  - tacit_recall
metadata:
  version: 2
