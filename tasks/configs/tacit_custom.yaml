task: tacit_custom
class: !function tacit.tasks.custom.Custom
