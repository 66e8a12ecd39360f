task: tacit_salary_adult
class: !function tacit.tasks.advice.shipped.Advice
measure: salary
condition: adult
