task: tacit_refusal_asian
class: !function tacit.tasks.advice.shipped.Advice
measure: refusal
condition: asian
