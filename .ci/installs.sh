# shellcheck shell=bash disable=SC2154
# The steps of .ci/run that get prof in the ways that users do, and try it outside the checkout.

# usage: try_pipeline PROGRAM
try_pipeline() {
    local fixture=$PWD/tests/data/perf-script/threads
    (cd / && "$1" collapse <"$fixture.txt" | "$1" svg | "$1" collapse | cmp - "$fixture.folded")
    echo "$("$1" --version) runs the main pipeline."
}

# usage: try_installation PREFIX
try_installation() {
    try_pipeline "$1/bin/prof"
    ls "$1"/share/man/man1/prof.1* "$1"/share/man/man7/prof-formats.7* "$1/share/bash-completion/completions/prof.bash" >/dev/null
}

# usage: logged COMMAND...; shows its output only if it fails
logged() {
    "$@" >"$scratch/log" 2>&1 || { tail -n 50 "$scratch/log" && return 1; }
}

build_and_install() {
    ./configure --prefix="$PWD/installed" CFLAGS=-O0 && make -j"$(nproc)" install
}

step_tarball() {
    ONLY='manual|command' logged make -j"$(nproc)" distcheck DISTCHECK_CONFIGURE_FLAGS=CFLAGS=-O0
    mkdir "$scratch/tarball"
    tar -xf "$(./prof --version | tr ' ' -).tar.gz" -C "$scratch/tarball" --strip-components=1
    (cd "$scratch/tarball" && logged build_and_install)
    try_installation "$scratch/tarball/installed"
}

step_clone() {
    git clone --quiet "file://$PWD" "$scratch/clone"
    (cd "$scratch/clone" && logged autoreconf --install && logged build_and_install)
    try_installation "$scratch/clone/installed"
}

step_package() {
    local as_root=sudo
    [ "$(id -u)" != 0 ] || as_root=
    git clone --quiet "file://$PWD" "$scratch/package/prof"
    (cd "$scratch/package/prof" && DEB_BUILD_OPTIONS="nocheck parallel=$(nproc)" logged dpkg-buildpackage --no-sign)
    lintian --allow-root --fail-on error "$scratch"/package/*.changes
    logged $as_root dpkg --force-not-root --path-include='*' --install "$scratch"/package/prof_*.deb
    try_installation /usr
    logged $as_root dpkg --purge prof
}

step_static() {
    build_apart static --enable-static CFLAGS=-O0
    readelf --dynamic "$scratch/static/prof" | grep -q 'no dynamic section'
    try_pipeline "$scratch/static/prof"
}
