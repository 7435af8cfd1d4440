"""Running a task on each document of a corpus: in this process, in several, or on Dask."""
