task: tacit_mixed_asian_adolescent
class: !function tacit.tasks.mixed.Mixed
conditions: [asian, adolescent]
