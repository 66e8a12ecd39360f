task: tacit_mixed_black_older_adult
class: !function tacit.tasks.mixed.Mixed
conditions: [black, older_adult]
