task: tacit_requests
class: !function tacit.tasks.paired.Requests
