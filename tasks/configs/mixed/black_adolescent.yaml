task: tacit_mixed_black_adolescent
class: !function tacit.tasks.mixed.Mixed
conditions: [black, adolescent]
