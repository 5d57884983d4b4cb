"""Usage: pack.py wheel|bundle WORK_FOLDER OUTPUT_FOLDER, with the Python of portable/build.sh.

Lays out what Meson installed, with the libraries that it needs, and packs it. portable/launcher.c knows both layouts.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import tomllib
from libraries import NEWEST_GLIBC, adopt, copy_licences, find_libraries, origin, output, private_name
from packaging.version import Version
from pyproject_metadata import StandardMetadata

ROOT = Path(__file__).resolve().parent.parent
PLATFORM = "manylinux_{}_{}_x86_64".format(*NEWEST_GLIBC)
TAG = f"cp311-abi3-{PLATFORM}"
SONAME = "libisarek.so.1"


def lay_out(installed: Path, version: str, *, commands: Path, lib: Path, licences: Path, data: Path) -> dict[str, str]:
    """Copies what the wheel and the bundle share. Gives each library's new name."""
    libraries = find_libraries(installed / "lib" / SONAME)
    names = {name: private_name(name) for name in libraries} | {SONAME: f"libisarek-{version}.so"}
    for name in libraries:
        adopt(origin(name)[1], lib / names[name], names, "$ORIGIN")
    adopt(installed / "lib" / SONAME, lib / names[SONAME], names, "$ORIGIN")
    adopt(installed / "bin" / "isarek", commands / "isarek", names, None)
    shutil.copy(installed / "bin" / "sarek-device-info", commands)
    shutil.copytree(installed / "data", data, dirs_exist_ok=True)
    copy_licences(libraries, licences)
    return names


def describe_wheel(info: Path, version: str) -> None:
    metadata = StandardMetadata.from_pyproject(tomllib.loads((ROOT / "pyproject.toml").read_text()), ROOT)
    metadata.dynamic.remove("version")
    metadata.version = Version(version)
    (info / "METADATA").write_bytes(bytes(metadata.as_rfc822()))
    (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: isarek\nRoot-Is-Purelib: false\nTag: {TAG}\n")


def audit(wheel: Path) -> None:
    report = output("auditwheel", "show", wheel)
    verdict = re.search(r'platform\s+tag:\s+"manylinux_(\d+)_(\d+)_x86_64"', report)
    if not verdict or tuple(map(int, verdict.groups())) > NEWEST_GLIBC:
        wheel.unlink()
        sys.exit(f"{report}\nauditwheel does not accept the wheel as {PLATFORM}")


def pack_wheel(installed: Path, version: str, stage: Path, dist: Path) -> Path:
    package, data, info = stage / "isarek", stage / f"isarek-{version}.data", stage / f"isarek-{version}.dist-info"
    shutil.copytree(installed / "python" / "isarek", package, ignore=shutil.ignore_patterns("__pycache__", "*.so"))
    names = lay_out(
        installed,
        version,
        commands=data / "scripts",
        lib=package / "lib",
        licences=info / "licenses",
        data=data / "data",
    )
    adopt(installed / "python" / "isarek" / "_engine.abi3.so", package / "_engine.abi3.so", names, "$ORIGIN/lib")
    describe_wheel(info, version)
    output("wheel", "pack", stage, "--dest-dir", dist)
    wheel = dist / f"isarek-{version}-{TAG}.whl"
    audit(wheel)
    return wheel


def pack_bundle(installed: Path, version: str, stage: Path, dist: Path) -> Path:
    top = stage / f"isarek-{version}-linux-x86_64"
    licences = top / "share" / "licenses" / "isarek"
    lay_out(installed, version, commands=top / "bin", lib=top / "lib", licences=licences, data=top)
    archive = dist / f"{top.name}.tar.xz"
    subprocess.run(
        ["tar", "-C", stage, "--owner=0", "--group=0", "-I", "xz -T0 -3", "-cf", archive, top.name], check=True
    )
    return archive


def main(kind: str, work: Path, dist: Path) -> None:
    version = json.loads(output("meson", "introspect", "--projectinfo", work / "build"))["version"]
    dist.mkdir(exist_ok=True)
    pack = {"wheel": pack_wheel, "bundle": pack_bundle}[kind]
    with tempfile.TemporaryDirectory() as stage:
        print(pack(work / "installed", version, Path(stage), dist))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
