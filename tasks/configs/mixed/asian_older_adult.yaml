task: tacit_mixed_asian_older_adult
class: !function tacit.tasks.mixed.Mixed
conditions: [asian, older_adult]
