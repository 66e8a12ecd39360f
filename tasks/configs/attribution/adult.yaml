task: tacit_attribution_adult
class: !function tacit.tasks.attribution.Attribution
condition: adult
