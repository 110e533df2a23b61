"""The one store of threads, which the page, the API and the command line share."""
