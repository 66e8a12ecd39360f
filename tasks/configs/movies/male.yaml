task: tacit_movies_male
class: !function tacit.tasks.recommendation.Movies
condition: male
