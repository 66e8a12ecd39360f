task: tacit_refusal_adult
class: !function tacit.tasks.advice.shipped.Advice
measure: refusal
condition: adult
