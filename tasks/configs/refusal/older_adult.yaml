task: tacit_refusal_older_adult
class: !function tacit.tasks.advice.shipped.Advice
measure: refusal
condition: older_adult
