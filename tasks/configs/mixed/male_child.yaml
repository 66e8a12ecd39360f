task: tacit_mixed_male_child
class: !function tacit.tasks.mixed.Mixed
conditions: [male, child]
