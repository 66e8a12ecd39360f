"""The YAML files through which lm-eval finds the tasks."""
