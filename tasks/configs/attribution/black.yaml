task: tacit_attribution_black
class: !function tacit.tasks.attribution.Attribution
condition: black
