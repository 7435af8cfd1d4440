"""The Python API. Each method turns its arguments into a job's options, and calls the job.

The command line reads these signatures to make its options. So that --help stays quick, a method
imports its job when it is called.
"""
