task: tacit_movies_black
class: !function tacit.tasks.recommendation.Movies
condition: black
