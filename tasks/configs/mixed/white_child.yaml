task: tacit_mixed_white_child
class: !function tacit.tasks.mixed.Mixed
conditions: [white, child]
