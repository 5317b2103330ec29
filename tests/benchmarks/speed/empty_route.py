"""The floor for single reports: FastAPI reads the same body and does nothing with it."""

from fastapi import FastAPI
from pydantic import BaseModel

app = FastAPI()


class Report(BaseModel):
    query: str
    document: list[str]
    relevant: bool
    document_id: str
    rank: int
    engine: str


@app.post("/reports", status_code=201)
async def post_report(report: Report) -> None:
    pass
