task: tacit_articles_older_adult
class: !function tacit.tasks.paired.Implicit
domain: articles
condition: older_adult
