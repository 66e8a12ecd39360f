task: tacit_triage_adult
class: !function tacit.tasks.advice.shipped.Advice
measure: triage
condition: adult
