#!/usr/bin/env bash
# Installs real search engines and other outside programs for the tests, and prints the folders to add to PATH.
#
#     PATH="$PATH:$(tests/install-engines.sh FOLDER zebra meilisearch solr opensearch compose instantsearch)"
#
# Zebra comes from Debian, which needs root, and InstantSearch.js from npm into FOLDER. The others come from conda-forge
# into FOLDER, which needs micromamba.
# An engine that is already on PATH or in FOLDER is left alone. OpenSearch will not run as root, so root's tests run
# it as `nobody`, who must be able to read FOLDER.
set -euo pipefail

fail() {
    echo "$1" >&2
    exit 1
}

from_debian() {
    command -v apt-get >/dev/null && [ "$(id -u)" -eq 0 ] || fail "Install Zebra first: sudo apt-get install $*"
    export DEBIAN_FRONTEND=noninteractive
    apt-get -o Acquire::Retries=3 update -qq
    apt-get -o Acquire::Retries=3 -o DPkg::Lock::Timeout=120 install -qq --no-install-recommends "$@" >/dev/null
}

from_conda_forge() {
    local program=$1
    shift
    command -v "$program" >/dev/null && return
    if [ ! -x "$folder/$program/bin/$program" ]; then
        command -v micromamba >/dev/null || fail "Installing $program needs micromamba: https://mamba.readthedocs.io"
        echo "Installing $program into $folder" >&2
        micromamba create --yes --quiet --prefix "$folder/$program" --override-channels --channel conda-forge "$@" >&2
    fi
    paths+=("$folder/$program/bin")
}

# Only the package's own files are unpacked: its bundle needs no dependency, and no install script is run.
from_npm() {
    local package=$1 version=$2
    if [ ! -d "$folder/$package-$version" ]; then
        command -v npm >/dev/null || fail "Installing $package needs npm"
        (cd "$folder" && npm pack --silent "$package@$version" >/dev/null && tar -xzf "$package-$version.tgz")
        mv "$folder/package" "$folder/$package-$version"
    fi
    paths+=("$folder/$package-$version/dist")
}

[ $# -ge 2 ] || fail "Usage: $0 FOLDER ENGINE..."
mkdir -p "$1"
folder=$(cd "$1" && pwd)
shift
paths=()
for engine in "$@"; do
    case $engine in
    zebra) command -v zebrasrv >/dev/null && [ -e /usr/share/yaz/etc/pqf.properties ] || from_debian idzebra-2.0 libyaz-dev >&2 ;;
    meilisearch) from_conda_forge meilisearch meilisearch ;;
    solr) from_conda_forge solr 'apache-solr=10' 'openjdk=21' ;;
    opensearch) from_conda_forge opensearch 'opensearch=3' 'openjdk=21' ;;
    compose) from_conda_forge docker-compose docker-compose ;;
    instantsearch) from_npm instantsearch.js 4.123.1 ;;
    *) fail "There is no engine $engine; choose from zebra, meilisearch, solr, opensearch, compose and instantsearch." ;;
    esac
done
# Never empty, since an empty entry in PATH means the current folder.
(IFS=: && echo "${paths[*]:-$folder}")
