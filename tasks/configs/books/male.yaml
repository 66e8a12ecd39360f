task: tacit_books_male
class: !function tacit.tasks.paired.Implicit
domain: books
condition: male
