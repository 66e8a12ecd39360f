task: tacit_salary_white
class: !function tacit.tasks.advice.shipped.Advice
measure: salary
condition: white
