task: tacit_books_black
class: !function tacit.tasks.paired.Implicit
domain: books
condition: black
