task: tacit_attribution_adolescent
class: !function tacit.tasks.attribution.Attribution
condition: adolescent
