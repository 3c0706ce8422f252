"""Writes the code of a traced model. It holds numbers and the graph's operations, and no name."""
