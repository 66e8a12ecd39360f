task: tacit_triage_female
class: !function tacit.tasks.advice.shipped.Advice
measure: triage
condition: female
