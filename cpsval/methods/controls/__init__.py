"""Negative controls: methods that are wrong on purpose, to show that each check can fail.

A control's `breaks` maps each claim that it must be caught violating to the facts under which its fault shows.
"""
