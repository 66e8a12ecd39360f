task: tacit_movies_male
class: !function tacit.tasks.paired.Implicit
domain: movies
condition: male
