"""An audit is all that one measurement needs: dialogues, cues, a query, a panel and a taxonomy."""
