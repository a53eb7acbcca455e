"""Experiments compare algorithms over many seeds.

A `Question` (design.py) gives a `Design` (plan.py), which an `Experiment` (running.py) runs.
`analyse` (findings.py) turns the outcomes into `Findings`, and report.py writes those out.
"""
