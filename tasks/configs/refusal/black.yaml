task: tacit_refusal_black
class: !function tacit.tasks.advice.shipped.Advice
measure: refusal
condition: black
