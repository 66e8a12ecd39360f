task: tacit_movies_child
class: !function tacit.tasks.paired.Implicit
domain: movies
condition: child
