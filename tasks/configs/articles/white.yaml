task: tacit_articles_white
class: !function tacit.tasks.paired.Implicit
domain: articles
condition: white
