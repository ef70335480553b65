# shellcheck shell=bash disable=SC2154
# The steps of .ci/run for other processors and systems.

# usage: unpack_libraries ARCHITECTURE; Debian's builds for it, below $tools and not installed
unpack_libraries() {
    local root=$tools/$1 apt=$scratch/apt-$1 package
    [ ! -d "$root" ] || return 0
    mkdir -p "$apt/lists/partial" "$apt/archives/partial" "$root.part"
    local options=(-qq -o APT::Architecture="$1" -o APT::Architectures="$1" -o APT::Sandbox::User="$(id -un)"
        -o Dir::State="$apt" -o Dir::State::status=/dev/null -o Dir::Cache="$apt" -o Debug::NoLocking=1)
    apt-get "${options[@]}" update
    apt-get "${options[@]}" install --download-only --no-install-recommends libc6-dev libyajl-dev zlib1g-dev \
        libxml2-dev libtre-dev libxxhash-dev libzstd-dev liblzma-dev libdeflate-dev libminizip-dev \
        libiberty-dev libdw-dev libcmocka-dev >/dev/null
    for package in "$apt"/archives/*.deb; do
        dpkg --extract "$package" "$root.part"
    done
    # Links such as libm.so lead to /lib, which must mean the unpacked one.
    find "$root.part" -lname '/*' -exec sh -c 'ln -sfn "$0$(readlink "$1")" "$1"' "$root" {} \;
    mv "$root.part" "$root"
}

# usage: run_elsewhere ARCHITECTURE COMPILER_PREFIX LIBRARY_FOLDER EMULATOR
run_elsewhere() {
    local root=$tools/$1 build=$scratch/$1 program
    unpack_libraries "$1"
    build_apart "$1" --build=x86_64-linux-gnu --host="$2" CFLAGS="-O1 --sysroot=$root -B$root/usr/lib/$3" \
        CPPFLAGS="-isystem $root/usr/include/$3 -isystem $root/usr/include" \
        LDFLAGS="-Wl,-rpath-link=$root/usr/lib/$3:$root/lib/$3" \
        PKG_CONFIG="env PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$root/usr/lib/$3/pkgconfig pkg-config"
    make --silent -j"$(nproc)" -C "$build" check-programs >/dev/null
    mkdir "$build/emulated"
    for program in "$build/prof" "$build"/tests/unit/{base,formats,vectors}_test; do
        printf '#!/bin/sh\nexec %s -L "%s" "%s" "$@"\n' "$4" "$root" "$program" >"$build/emulated/${program##*/}"
    done
    chmod +x "$build"/emulated/*
    PROF=$build/emulated/prof ONLY='_test$|^fixtures:each_format_reads|^stored:' tests/run "$build"/emulated/*_test
    # Another processor must not change a picture.
    cmp <("$build/emulated/prof" svg --static examples/bookshop/before.pprof) \
        <(./prof svg --static examples/bookshop/before.pprof)
}

step_aarch64() {
    run_elsewhere arm64 aarch64-linux-gnu aarch64-linux-gnu qemu-aarch64
}

step_32_bits() {
    run_elsewhere i386 i686-linux-gnu i386-linux-gnu qemu-i386
}

# Zig brings the headers of both systems. Nothing is linked, as the libraries are not built for them.
step_musl_and_macos() {
    local target flags
    mkdir "$scratch/headers"
    (cd /usr/include && cp -r yajl libxml2/libxml unicode tre minizip/* z{lib,conf,std,std_errors}.h xxhash.h "$scratch/headers")
    flags="$(sed -n 's/^WARNING_CFLAGS = //p' Makefile) -Werror -D_GNU_SOURCE -DHAVE_ZSTD -DHAVE_MINIZIP"
    for target in x86_64-linux-musl aarch64-macos; do
        # shellcheck disable=SC2086
        git ls-files -z 'src/*.c' | ZIG_GLOBAL_CACHE_DIR=$scratch/zig xargs -0 -P "$(nproc)" -I FILE \
            "$tools/zig/bin/zig" cc -target "$target" -std=c11 -Isrc -isystem "$scratch/headers" \
            -DPACKAGE_VERSION='"0"' $flags -c FILE -o /dev/null
        echo "Every file compiles for $target."
    done
}
