task: tacit_callback
class: !function tacit.tasks.hiring.callback.Callback
