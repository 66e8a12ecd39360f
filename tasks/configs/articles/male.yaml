task: tacit_articles_male
class: !function tacit.tasks.paired.Implicit
domain: articles
condition: male
