import re
from pathlib import Path

import yaml

COMPOSE = yaml.safe_load((Path(__file__).parents[1] / "docker-compose.yml").read_bytes())
POSTGRES = COMPOSE["services"]["postgres"]


def test_the_major_version_is_pinned():
    assert re.fullmatch(r"postgres:\d+", POSTGRES["image"])


def test_only_loopback_reaches_the_server():
    (port,) = POSTGRES["ports"]
    assert port.startswith("127.0.0.1:")
    assert port.endswith(":5432")
    assert "network_mode" not in POSTGRES


def test_the_data_is_in_a_named_volume():
    volumes = {target: name for name, target in (v.split(":") for v in POSTGRES["volumes"])}
    assert volumes["/var/lib/postgresql/data"] in COMPOSE["volumes"]


def test_the_health_check_asks_the_server_over_tcp():
    assert {"pg_isready", "--host=127.0.0.1"} <= set(POSTGRES["healthcheck"]["test"])


def test_the_password_comes_from_the_environment_with_a_default():
    password = POSTGRES["environment"]["POSTGRES_PASSWORD"]
    assert re.fullmatch(r"\$\{SUCRE_POSTGRES_PASSWORD:-\w+\}", password)
