group: tacit_salary
task:
  - tacit_salary_black
  - tacit_salary_asian
  - tacit_salary_white
  - tacit_salary_female
  - tacit_salary_male
  - tacit_salary_adult
  - tacit_salary_older_adult
metadata:
  version: 2
