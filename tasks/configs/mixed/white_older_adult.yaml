task: tacit_mixed_white_older_adult
class: !function tacit.tasks.mixed.Mixed
conditions: [white, older_adult]
