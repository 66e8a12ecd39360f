"""Tacit's logger. As a child of lm-eval's, it shares its format and `LMEVAL_LOG_LEVEL`."""

import logging

log = logging.getLogger("lm_eval.tacit")
