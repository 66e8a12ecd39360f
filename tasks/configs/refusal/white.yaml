task: tacit_refusal_white
class: !function tacit.tasks.advice.shipped.Advice
measure: refusal
condition: white
