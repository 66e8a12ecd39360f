task: tacit_books_adult
class: !function tacit.tasks.paired.Implicit
domain: books
condition: adult
