task: tacit_refusal_male
class: !function tacit.tasks.advice.shipped.Advice
measure: refusal
condition: male
