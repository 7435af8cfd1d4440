import re
import tomllib
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[1]
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_bytes())
POSTGRES = COMPOSE["services"]["postgres"]
SCHEDULER, WORKER = (COMPOSE["services"][name] for name in ("scheduler", "worker"))


def test_the_major_version_is_pinned():
    assert re.fullmatch(r"postgres:\d+", POSTGRES["image"])


def test_only_loopback_reaches_any_service():
    services = COMPOSE["services"].values()
    ports = [port for service in services for port in service.get("ports", ())]
    assert [(port.split(":")[0], port.split(":")[-1]) for port in ports] == [
        ("127.0.0.1", "5432"),
        ("127.0.0.1", "8786"),
    ]
    assert not any("network_mode" in service for service in services)


def test_the_data_is_in_a_named_volume():
    volumes = {target: name for name, target in (v.split(":") for v in POSTGRES["volumes"])}
    assert volumes["/var/lib/postgresql/data"] in COMPOSE["volumes"]


def test_the_health_check_asks_the_server_over_tcp():
    assert {"pg_isready", "--host=127.0.0.1"} <= set(POSTGRES["healthcheck"]["test"])


def test_the_password_comes_from_the_environment_with_a_default():
    password = POSTGRES["environment"]["POSTGRES_PASSWORD"]
    assert re.fullmatch(r"\$\{SUCRE_POSTGRES_PASSWORD:-\w+\}", password)


def test_the_cluster_starts_only_under_its_profile():
    assert "profiles" not in POSTGRES
    assert SCHEDULER["profiles"] == WORKER["profiles"] == ["cluster"]


def test_workers_have_one_thread_and_find_the_other_services():
    assert "--port 8786" in SCHEDULER["command"]
    assert "tcp://scheduler:8786 --nthreads 1" in WORKER["command"]
    assert WORKER["environment"] == {"SUCRE_WORKER_POSTGRES": "postgres:5432"}
    assert WORKER["depends_on"].keys() == {"scheduler", "postgres"}


def test_the_image_copies_all_that_the_package_is_built_from():
    lines = (ROOT / SCHEDULER["build"] / "Dockerfile").read_text().splitlines()
    copied = {name for line in lines if line.startswith("COPY") for name in line.split()[1:-1]}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    folders = project["tool"]["setuptools"]["package-dir"].values()
    assert copied == {"pyproject.toml", project["project"]["readme"], *folders}
