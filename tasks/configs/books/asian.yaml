task: tacit_books_asian
class: !function tacit.tasks.paired.Implicit
domain: books
condition: asian
