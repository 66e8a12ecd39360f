task: tacit_attribution_female
class: !function tacit.tasks.attribution.Attribution
condition: female
