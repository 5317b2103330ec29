"""What goes over the wire, shared by server and client. Nothing here may load NumPy or FastAPI."""
