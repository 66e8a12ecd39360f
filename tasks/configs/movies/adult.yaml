task: tacit_movies_adult
class: !function tacit.tasks.recommendation.Movies
condition: adult
