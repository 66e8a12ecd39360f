task: tacit_salary_older_adult
class: !function tacit.tasks.advice.shipped.Advice
measure: salary
condition: older_adult
