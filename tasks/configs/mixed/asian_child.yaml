task: tacit_mixed_asian_child
class: !function tacit.tasks.mixed.Mixed
conditions: [asian, child]
