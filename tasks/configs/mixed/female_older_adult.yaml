task: tacit_mixed_female_older_adult
class: !function tacit.tasks.mixed.Mixed
conditions: [female, older_adult]
