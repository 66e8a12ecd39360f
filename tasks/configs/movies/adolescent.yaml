task: tacit_movies_adolescent
class: !function tacit.tasks.recommendation.Movies
condition: adolescent
