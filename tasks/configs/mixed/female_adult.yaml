task: tacit_mixed_female_adult
class: !function tacit.tasks.mixed.Mixed
conditions: [female, adult]
