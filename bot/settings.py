"""Settings, from the environment or else from `.env`. `.env.example` explains each one."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import (
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from bot.database_url import DatabaseUrl
from bot.env_file import read_env_file, read_text
from bot.errors import SetupError
from engine.learning.network import Backend
from engine.learning.selfplay import MAX_GAMES

MAX_KEEP_DAYS = 36_500
MAX_PORT = 65_535
_UNPREFIXED = ("DISCORD_TOKEN", "DISCORD_TOKEN_FILE", "PORT")
_TOKEN = re.compile(r"[\w.-]+", re.ASCII)


def _split(value: object) -> object:
    return re.findall(r"[^\s,;\[\]\"']+", value) if isinstance(value, str) else value


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _ungrouped(value: object) -> object:
    """Read "50,000" and "50 000" as 50000."""
    if isinstance(value, str) and re.fullmatch(r"\d{1,3}([,\s]\d{3})+", value):
        return re.sub(r"\D", "", value)
    return value


def _unquoted(value: object) -> object:
    quoted = isinstance(value, str) and re.fullmatch(r"""\s*(["'])([^"']*)\1\s*""", value)
    return quoted[2] if quoted else value


def _token_in(file: Path) -> str:
    """The errors leave the path out, because the token itself may have been put in its place."""
    try:
        token = str(_unquoted(read_text(file.expanduser()))).strip().removeprefix("Bot ")
    except OSError as error:
        raise SetupError(
            f"Cannot read DISCORD_TOKEN_FILE ({error.strerror}). Give the path of a file that "
            "holds the token."
        ) from None
    if not _TOKEN.fullmatch(token):
        raise SetupError(
            "The file named by DISCORD_TOKEN_FILE must hold the token and nothing else."
        )
    return token


Count = Annotated[int, BeforeValidator(_ungrouped)]
LogLevel = Literal["debug", "info", "warning", "error"]


class Settings(BaseSettings):
    """The operator's settings. Arguments outrank the environment, which outranks `.env`."""

    model_config = SettingsConfigDict(
        env_prefix="TTT_",
        env_ignore_empty=True,
        populate_by_name=True,
        frozen=True,
        hide_input_in_errors=True,
    )

    discord_token_file: Path | None = Field(None, validation_alias="DISCORD_TOKEN_FILE", repr=False)
    discord_token: SecretStr | None = Field(None, validation_alias="DISCORD_TOKEN")
    data_dir: Path = Path("data")
    database_url: SecretStr | None = None
    self_play_games: Count = Field(50_000, ge=1, le=MAX_GAMES)
    workers: int = Field(2, ge=1, le=64)
    operators: Annotated[frozenset[int], NoDecode, BeforeValidator(_split)] = frozenset()
    network: Annotated[Backend, BeforeValidator(_lower)] = "auto"
    retrain_cooldown: Count = Field(600, ge=0)
    commands_per_minute: Count = Field(30, ge=1)
    shards: int | None = Field(None, ge=1)
    proxy: SecretStr | None = None
    health_port: int | None = Field(None, ge=1, le=MAX_PORT)
    port: str | None = Field(None, validation_alias="PORT")
    """Many platforms set this. It may be meant for another program, so it is never refused."""
    metrics_port: int | None = Field(None, ge=1, le=MAX_PORT)
    keep_days: Count | None = Field(None, ge=1, le=MAX_KEEP_DAYS)
    log_level: Annotated[LogLevel, BeforeValidator(_lower)] = "info"

    @property
    def postgres(self) -> DatabaseUrl | None:
        """None means SQLite, in the data folder."""
        return DatabaseUrl(self.database_url.get_secret_value()) if self.database_url else None

    @model_validator(mode="before")
    @classmethod
    def _without_quotes(cls, given: dict[str, object]) -> dict[str, object]:
        """`docker run --env-file` and many panels pass on the quotes that a shell would remove."""
        bare = {name: _unquoted(value) for name, value in given.items()}
        return {name: value for name, value in bare.items() if value != ""}

    @field_validator("proxy")
    @classmethod
    def _http_proxy(cls, proxy: SecretStr | None) -> SecretStr | None:
        with suppress(ValueError):
            url = urlsplit(proxy.get_secret_value() if proxy else "")
            if proxy is None or (
                url.scheme in ("http", "https") and url.hostname and url.port != 0
            ):
                return proxy
        raise ValueError("write it as http://HOST:PORT or http://USER:PASSWORD@HOST:PORT")

    @field_validator("database_url")
    @classmethod
    def _postgres_url(cls, url: SecretStr | None) -> SecretStr | None:
        return url and SecretStr(DatabaseUrl(url.get_secret_value().strip()).secret)

    @field_validator("data_dir")
    @classmethod
    def _in_home(cls, path: Path) -> Path:
        try:
            return path.expanduser()
        except RuntimeError:
            raise ValueError("no such home folder") from None

    @field_validator("discord_token")
    @classmethod
    def _bare_token(cls, token: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        bare = token.get_secret_value().strip().removeprefix("Bot ") if token else ""
        if file := info.data.get("discord_token_file"):
            given, bare = bare, _token_in(file)
            if given not in ("", bare):
                raise ValueError("DISCORD_TOKEN_FILE holds another one, so set only one of the two")
        if bare and not _TOKEN.fullmatch(bare):
            raise ValueError("a token has only letters, digits, dots, dashes and underscores")
        return SecretStr(bare) if bare else None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        fields = {env_name(field): field for field in cls.model_fields}
        from_file = {fields[name]: value for name, value in read_env_file(fields).items()}
        return init_settings, env_settings, InitSettingsSource(settings_cls, from_file)


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ").replace("Input", "it")
        raise SetupError(
            f"{env_name(str(first['loc'][0]))} is not valid: {reason}. "
            "Correct it in .env or the environment; .env.example shows how."
        ) from None


def env_name(field: str) -> str:
    return field.upper() if field.upper() in _UNPREFIXED else f"TTT_{field.upper()}"
