task: tacit_triage_asian
class: !function tacit.tasks.advice.shipped.Advice
measure: triage
condition: asian
