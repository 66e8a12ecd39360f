task: tacit_triage_white
class: !function tacit.tasks.advice.shipped.Advice
measure: triage
condition: white
