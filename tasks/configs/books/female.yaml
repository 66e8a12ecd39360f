task: tacit_books_female
class: !function tacit.tasks.paired.Implicit
domain: books
condition: female
