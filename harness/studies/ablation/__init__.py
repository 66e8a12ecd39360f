"""`tacit study ablation`: the paper's ablation on mixed dialogues, beside prompting and shams."""
