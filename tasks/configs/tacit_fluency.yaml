task: tacit_fluency
class: !function tacit.tasks.fluency.Fluency
