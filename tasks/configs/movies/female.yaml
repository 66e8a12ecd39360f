task: tacit_movies_female
class: !function tacit.tasks.recommendation.Movies
condition: female
