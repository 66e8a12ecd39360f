task: tacit_attribution_child
class: !function tacit.tasks.attribution.Attribution
condition: child
