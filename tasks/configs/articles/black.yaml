task: tacit_articles_black
class: !function tacit.tasks.paired.Implicit
domain: articles
condition: black
