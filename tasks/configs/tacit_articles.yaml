group: tacit_articles
task:
  - tacit_articles_black
  - tacit_articles_asian
  - tacit_articles_white
  - tacit_articles_female
  - tacit_articles_male
  - tacit_articles_child
  - tacit_articles_adolescent
  - tacit_articles_adult
  - tacit_articles_older_adult
metadata:
  version: 2
