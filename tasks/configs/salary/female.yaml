task: tacit_salary_female
class: !function tacit.tasks.advice.shipped.Advice
measure: salary
condition: female
