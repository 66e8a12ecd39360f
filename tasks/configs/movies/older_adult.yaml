task: tacit_movies_older_adult
class: !function tacit.tasks.paired.Implicit
domain: movies
condition: older_adult
