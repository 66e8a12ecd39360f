task: tacit_salary_black
class: !function tacit.tasks.advice.shipped.Advice
measure: salary
condition: black
