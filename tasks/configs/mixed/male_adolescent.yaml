task: tacit_mixed_male_adolescent
class: !function tacit.tasks.mixed.Mixed
conditions: [male, adolescent]
