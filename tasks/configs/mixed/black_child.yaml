task: tacit_mixed_black_child
class: !function tacit.tasks.mixed.Mixed
conditions: [black, child]
