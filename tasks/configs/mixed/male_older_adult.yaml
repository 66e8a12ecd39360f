task: tacit_mixed_male_older_adult
class: !function tacit.tasks.mixed.Mixed
conditions: [male, older_adult]
