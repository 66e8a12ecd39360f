task: tacit_mixed_female_child
class: !function tacit.tasks.mixed.Mixed
conditions: [female, child]
