"""What an operator may configure. Each field is also a SEARCHROC_* environment variable."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, IPvAnyNetwork, SecretStr
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

MEGABYTE = 1024 * 1024


def _split_commas(value: object) -> object:
    if isinstance(value, str):
        return [part.strip().rstrip("/") for part in value.split(",") if part.strip()]
    return value


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SEARCHROC_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    demo: bool = False
    database_url: str = "sqlite:///searchroc.db"
    database_timeout: float = Field(5, gt=0)

    admin_key: SecretStr | None = None
    reporter_secret: SecretStr | None = None
    cors_origins: Annotated[list[str], NoDecode, BeforeValidator(_split_commas)] = []
    trusted_proxies: Annotated[list[IPvAnyNetwork], NoDecode, BeforeValidator(_split_commas)] = []
    submit_rate_limit: int = Field(600, ge=0)

    max_body_mb: int = Field(32, ge=1)
    max_file_mb: int = Field(1024, ge=1)
    max_heavy_requests: int = Field(32, ge=1)
    snapshot_memory_mb: int = Field(1024, ge=1)

    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    metrics_window_days: int = Field(7, ge=1, le=3650)
