task: tacit_refusal_female
class: !function tacit.tasks.advice.shipped.Advice
measure: refusal
condition: female
