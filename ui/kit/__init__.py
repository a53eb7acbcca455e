"""Colours, painting, controls and charts. Nothing here knows about a run or a lab."""
