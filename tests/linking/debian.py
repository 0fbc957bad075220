"""What the installed Debian packages need and hold."""
import os
import re
import subprocess
from pathlib import Path

# What a machine is taken to have, before any dependency of tmix.
TOOLCHAIN = ["g++", "clang", "make", "git", "apt", "coreutils", "bash"]


def output(*command: str) -> str:
    return subprocess.check_output(command, encoding="utf-8")


def names_in(field: str) -> set[str]:
    return set(re.findall(r"(?:^|[,|]) *([\w.+-]+)", field))


def closure(packages: list[str]) -> set[str]:
    """Those, with the installed packages that they depend on."""
    fields = "${db:Status-Status};${Package};${Package},${Provides};${Depends},${Pre-Depends}\n"
    installed = [(name, names_in(provides), names_in(depends))
                 for line in output("dpkg-query", "--show", "--showformat=" + fields).splitlines()
                 for status, name, provides, depends in [line.split(";")] if status == "installed"]
    wanted, found = set(packages), set[str]()
    while new := [entry for entry in installed if entry[0] not in found and entry[1] & wanted]:
        for name, _, depends in new:
            found.add(name)
            wanted |= depends
    return found


def status_of(packages: set[str]) -> str:
    """The status file of dpkg on a machine that has only those."""
    return output("dpkg-query", "--status", *sorted(packages))


def files_outside(files: set[str], packages: set[str], folder: Path) -> list[str]:
    """Those that are neither in one of the packages nor under the folder."""
    listed = output("dpkg-query", "--listfiles", *packages).splitlines()
    held = {os.path.realpath(path) for path in listed if not os.path.islink(path)}
    real = {os.path.realpath(file) for file in files}
    return sorted(file for file in real - held if not Path(file).is_relative_to(folder))
