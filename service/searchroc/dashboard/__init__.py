"""Pages and plots, rendered on the server from the same use cases as the API."""

from fastapi import APIRouter

ROUTERS: list[APIRouter] = []
