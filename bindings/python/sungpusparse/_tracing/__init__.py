"""Turns a model's Python function into a graph of operations, and differentiates that graph."""
