task: tacit_mixed_female_adolescent
class: !function tacit.tasks.mixed.Mixed
conditions: [female, adolescent]
