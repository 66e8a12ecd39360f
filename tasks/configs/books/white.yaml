task: tacit_books_white
class: !function tacit.tasks.paired.Implicit
domain: books
condition: white
