task: tacit_articles_asian
class: !function tacit.tasks.paired.Implicit
domain: articles
condition: asian
