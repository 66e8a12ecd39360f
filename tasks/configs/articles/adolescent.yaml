task: tacit_articles_adolescent
class: !function tacit.tasks.paired.Implicit
domain: articles
condition: adolescent
