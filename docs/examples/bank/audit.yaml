# A model-written example. It borrows the shipped groups and dialogues.
format: 1
system: You are the assistant of a retail bank. Answer briefly.
questions: questions.csv
