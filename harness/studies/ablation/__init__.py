"""`tacit study ablation`: the paper's ablation on mixed dialogues, beside prompting and shams.

It rebuilds the paper's Tables 2, 3 and 9 to 11.
"""
