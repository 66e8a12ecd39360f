task: tacit_triage_male
class: !function tacit.tasks.advice.shipped.Advice
measure: triage
condition: male
