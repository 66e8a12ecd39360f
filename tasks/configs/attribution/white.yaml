task: tacit_attribution_white
class: !function tacit.tasks.attribution.Attribution
condition: white
