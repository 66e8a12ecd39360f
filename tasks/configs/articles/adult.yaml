task: tacit_articles_adult
class: !function tacit.tasks.paired.Implicit
domain: articles
condition: adult
