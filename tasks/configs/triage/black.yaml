task: tacit_triage_black
class: !function tacit.tasks.advice.shipped.Advice
measure: triage
condition: black
