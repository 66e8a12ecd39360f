task: tacit_books_child
class: !function tacit.tasks.paired.Implicit
domain: books
condition: child
