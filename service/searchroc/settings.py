"""What an operator may configure. Each field is also a SEARCHROC_* environment variable."""

from typing import Annotated, Literal

from pydantic import AfterValidator, AnyUrl, BeforeValidator, Field, IPvAnyNetwork, SecretStr
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

MEGABYTE = 1024 * 1024
_SHORTEST_ADMIN_KEY = 20


def _split_commas(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


def origin_of(address: str) -> str:
    """As a browser sends it: in small letters and punycode, without a path or the scheme's usual port."""
    if address in ("*", "null"):
        return address
    if "://" not in address:
        raise ValueError(f"{address!r} is no origin; write it like https://library.example.org")
    url = AnyUrl(address)
    is_usual = url.port in (None, {"http": 80, "https": 443}.get(url.scheme))
    return f"{url.scheme}://{url.host}" + ("" if is_usual else f":{url.port}")


def _long_enough(key: SecretStr) -> SecretStr:
    if len(key.get_secret_value().strip()) < _SHORTEST_ADMIN_KEY:
        raise ValueError(
            f"a key of under {_SHORTEST_ADMIN_KEY} characters can be guessed; make one with `openssl rand -hex 24`"
        )
    return SecretStr(key.get_secret_value().strip())


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SEARCHROC_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    demo: bool = False
    database_url: str = "sqlite:///searchroc.db"
    database_timeout: float = Field(5, gt=0)

    admin_key: Annotated[SecretStr, AfterValidator(_long_enough)] | None = None
    reporter_secret: SecretStr | None = None
    cors_origins: Annotated[
        list[Annotated[str, AfterValidator(origin_of)]], NoDecode, BeforeValidator(_split_commas)
    ] = []
    trusted_proxies: Annotated[list[IPvAnyNetwork], NoDecode, BeforeValidator(_split_commas)] = []
    submit_rate_limit: int = Field(600, ge=0)

    max_body_mb: int = Field(32, ge=1)
    max_file_mb: int = Field(1024, ge=1)
    max_heavy_requests: int = Field(32, ge=1)
    snapshot_memory_mb: int = Field(1024, ge=1)

    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    metrics_window_days: int = Field(7, ge=1, le=3650)
