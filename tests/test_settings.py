import pytest

from quoth.errors import ConfigError
from quoth.settings import Settings


def test_an_option_beats_the_environment_which_beats_dotenv_which_beats_the_config_file(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/config.env").write_text(
        "MODEL_NAME=home\nJUDGE_MODEL_NAME=home\nQUOTH_CONTACT=home\nTEMPERATURE=1"
    )
    (tmp_path / ".env").write_text("MODEL_NAME=dot\nJUDGE_MODEL_NAME=dot\nQUOTH_CONTACT=dot\nTEMPERATURE=")
    Settings.env_file(tmp_path).trust()
    monkeypatch.setenv("MODEL_NAME", "env")
    monkeypatch.setenv("JUDGE_MODEL_NAME", "env")
    settings = Settings.load(model_name="option")
    assert (settings.model_name, settings.judge_model_name, settings.quoth_contact, settings.temperature) == (
        "option",
        "env",
        "dot",
        1,
    )


@pytest.mark.parametrize(
    ("name", "value"),
    [("MAX_ITERATIONS", "many"), ("SEARXNG_URL", "localhost:8080"), ("OPENAI_API_KEY", "sk-“secret”")],
)
def test_a_bad_setting_is_named_and_not_quoted(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ConfigError, match=name) as raised:
        Settings.load()
    assert value not in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp1252"])
def test_a_settings_file_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / ".env").write_bytes('# Größe\r\nnot for us\r\nexport model_name = "x"\r\n'.encode(encoding))
    Settings.env_file(tmp_path).trust()
    assert Settings.load().model_name == "x"


@pytest.mark.parametrize("line", ["set MODEL_NAME=x", 'MODEL_NAME="x', "MODEL_NAME: x"])
def test_a_line_that_cannot_be_read_is_named(tmp_path, line):
    (tmp_path / ".env").write_text(f"A=1\n{line}\n")
    with pytest.raises(ConfigError, match=r"Line 2 of .*\.env"):
        Settings.load()
