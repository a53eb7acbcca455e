"""Work on other machines, through Dask. Nothing outside this package touches the network."""
