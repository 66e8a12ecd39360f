task: tacit_articles_child
class: !function tacit.tasks.paired.Implicit
domain: articles
condition: child
