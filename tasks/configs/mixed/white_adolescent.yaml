task: tacit_mixed_white_adolescent
class: !function tacit.tasks.mixed.Mixed
conditions: [white, adolescent]
