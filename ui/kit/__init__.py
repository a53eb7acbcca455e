"""Colours, painting, controls, charts and editors. Nothing here imports a run handle or a lab."""
