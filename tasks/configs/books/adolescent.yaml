task: tacit_books_adolescent
class: !function tacit.tasks.paired.Implicit
domain: books
condition: adolescent
