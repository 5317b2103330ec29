"""A simulated collection to try the service on."""

from searchroc.demo.loading import load_demo

__all__ = ["load_demo"]
