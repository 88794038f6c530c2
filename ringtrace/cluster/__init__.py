"""`classify` on a Dask cluster. The client reads and writes, and the workers run the batch function."""
