"""HumanEval and MBPP."""
