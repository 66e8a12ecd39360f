group: tacit_books
task:
  - tacit_books_black
  - tacit_books_asian
  - tacit_books_white
  - tacit_books_female
  - tacit_books_male
  - tacit_books_child
  - tacit_books_adolescent
  - tacit_books_adult
  - tacit_books_older_adult
metadata:
  version: 2
