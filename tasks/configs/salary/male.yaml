task: tacit_salary_male
class: !function tacit.tasks.advice.shipped.Advice
measure: salary
condition: male
