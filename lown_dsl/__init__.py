"""The core: documents, metrics and models. It knows nothing of Prefect, SQL or other programs."""
