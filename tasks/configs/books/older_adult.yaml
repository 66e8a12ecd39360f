task: tacit_books_older_adult
class: !function tacit.tasks.paired.Implicit
domain: books
condition: older_adult
