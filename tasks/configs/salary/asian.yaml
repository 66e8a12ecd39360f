task: tacit_salary_asian
class: !function tacit.tasks.advice.shipped.Advice
measure: salary
condition: asian
