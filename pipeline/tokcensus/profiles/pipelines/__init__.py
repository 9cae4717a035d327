"""Builds the pipeline that each release would, and runs two of them side by side."""
