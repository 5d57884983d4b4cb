"""Gathers the shared libraries that isarek needs into one folder, and their licences into another."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

from versions import make_runtime_private

ENVIRONMENT = Path(sys.prefix).resolve()
NEWEST_GLIBC = (2, 28)
GLIBC_LIBRARY = re.compile(r"(lib(c|m|dl|rt|pthread|resolv|util)|ld-linux-x86-64)\.so\.")
SYSTEM_TERMINFO = b"/etc/terminfo:/lib/terminfo:/usr/share/terminfo"
# isarek opens these by name, so they keep it.
OPENED_AT_RUN_TIME = ["libhwy_contrib.so.1"]
# The packages of which something is compiled or linked into isarek's own files.
BUILT_IN = ["llvmdev", "libvulkan-headers", "opencl-headers", "spirv-headers"]
# Texts that a package lacks, or has only by name, and that Debian and Ubuntu have.
MORE_LICENCES = {
    "libcsv": ["/usr/share/doc/libcsv3/copyright", "/usr/share/common-licenses/LGPL-2.1"],
    "libgcc": ["/usr/share/common-licenses/GPL-3"],
    "libstdcxx": ["/usr/share/common-licenses/GPL-3"],
    "libuuid": ["/usr/share/doc/libuuid1/copyright"],
}
PACKAGES = {
    package["name"]: package
    for package in (json.loads(record.read_text()) for record in ENVIRONMENT.glob("conda-meta/*.json"))
}


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def needed_by(file: Path) -> list[str]:
    return [name for name in output("patchelf", "--print-needed", file).split() if not GLIBC_LIBRARY.match(name)]


def find_libraries(library: Path) -> list[str]:
    """The names of all that it needs, at any remove, beyond glibc."""
    names = needed_by(library) + OPENED_AT_RUN_TIME
    for name in names:
        names += [needed for needed in needed_by(ENVIRONMENT / "lib" / name) if needed not in names]
    return names


def origin(library: str) -> tuple[str, Path]:
    """The library's package, and its file there. The environment's copy may hold paths of the machine that builds."""
    path = (ENVIRONMENT / "lib" / library).resolve()
    if library.startswith("libcsv."):
        return "libcsv", path
    file = str(path.relative_to(ENVIRONMENT))
    (package,) = (package for package in PACKAGES.values() if file in package["files"])
    return package["name"], Path(package["extracted_package_dir"], file)


def private_name(name: str) -> str:
    """A process loads one library of each name, so ours must not have the names of the system's."""
    return name if name in OPENED_AT_RUN_TIME else name.replace(".so", "-isarek.so", 1)


def check_glibc(file: Path) -> None:
    for version in re.findall(r"Name: GLIBC_([\d.]+)", output("x86_64-conda-linux-gnu-readelf", "-V", file)):
        if tuple(map(int, version.split("."))) > NEWEST_GLIBC:
            sys.exit(f"{file.name} needs glibc {version}, so it cannot be bundled")


def use_system_terminfo(file: Path) -> None:
    """conda-forge's ncurses would look for terminals' descriptions only in its own environment."""
    image = file.read_bytes()
    (old,) = set(re.findall(rb"/[\w/.-]+/share/terminfo", image))
    assert len(old) >= len(SYSTEM_TERMINFO)
    file.write_bytes(image.replace(old, SYSTEM_TERMINFO.ljust(len(old), b"\0")))


def adopt(source: Path, target: Path, names: dict[str, str], run_path: str | None) -> None:
    """Copies an ELF file, which then needs the libraries by their new names and looks for them at the run path."""
    target.parent.mkdir(parents=True, exist_ok=True)
    output("x86_64-conda-linux-gnu-strip", "-o", target, source)
    target.chmod(0o755)
    check_glibc(target)
    make_runtime_private(target)
    if target.name.startswith("libtinfo"):
        use_system_terminfo(target)
    for name in needed_by(target):
        output("patchelf", "--replace-needed", name, names[name], target)
    if target.name in names.values():
        output("patchelf", "--set-soname", target.name, target)
    # Setting it also wipes out the old one, which removing it does not.
    output("patchelf", "--set-rpath", run_path or "$ORIGIN", target)
    if not run_path:
        output("patchelf", "--remove-rpath", target)


def copy_licences(libraries: list[str], folder: Path) -> None:
    """A folder for each package, and a list of them."""
    lines = []
    for name in sorted({origin(library)[0] for library in libraries}.union(BUILT_IN)):
        (folder / name).mkdir(parents=True)
        for text in MORE_LICENCES.get(name, []):
            shutil.copy(text, folder / name)
        if package := PACKAGES.get(name):
            for texts in Path(package["extracted_package_dir"]).glob("*/licenses"):
                shutil.copytree(texts, folder / name, dirs_exist_ok=True)
            lines.append(f"{name} {package['version']}, build {package['build']}: {package['license']}\n")
        if not any((folder / name).iterdir()):
            sys.exit(f"the package {name} has no licence to ship")
    version = output("dpkg-query", "-Wf", "${Version}", "libcsv3")
    (folder / "README").write_text(
        "isarek comes with these libraries, whose licences are in the folders here. Their files differ from the\n"
        "originals only in names, search paths and symbol versions, and in having been stripped.\n\n"
        f"From conda-forge, whose recipes name the sources:\n\n{''.join(lines)}\n"
        f"From Debian or Ubuntu, as the source package libcsv:\n\nlibcsv {version}: LGPL-2.1-or-later\n"
    )
