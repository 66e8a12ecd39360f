task: tacit_articles_female
class: !function tacit.tasks.paired.Implicit
domain: articles
condition: female
